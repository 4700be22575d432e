import type {LaunchRules} from '../launch';

export const launch: LaunchRules = {
  variables: ['XDG_CONFIG_HOME', 'XDG_DATA_HOME', 'OPENCODE_CONFIG', 'OPENCODE_CONFIG_DIR'],
  firstPrompt: ['--prompt={prompt}'],
  flags: [
    {names: '--mini --no-replay --pure'},
    {names: '-m --model --agent --log-level --replay-limit', takes: 'value'},
    {names: '--auto', verdict: 'bypass'},
    {names: '-c --continue --fork', verdict: 'spent'},
    {names: '-s --session --prompt', takes: 'value', verdict: 'spent'},
  ],
};
