import type {LaunchRules} from '../launch';
import {mode} from '../modes';

export const launch: LaunchRules = {
  variables: ['XDG_CONFIG_HOME', 'XDG_DATA_HOME', 'OPENCODE_CONFIG', 'OPENCODE_CONFIG_DIR'],
  firstPrompt: ['--prompt={prompt}'],
  // The flag takes PROVIDER/MODEL, and a session reports only the model.
  model: {flags: ['--model', '-m']},
  modes: {flags: ['--agent'], offered: [mode('plan', '--agent', 'plan')]},
  flags: [
    {names: '--mini --no-replay --pure'},
    {names: '-m --model --agent --log-level --replay-limit', takes: 'value'},
    {names: '--auto', verdict: 'bypass'},
    {names: '-c --continue --fork', verdict: 'spent'},
    {names: '-s --session --prompt', takes: 'value', verdict: 'spent'},
  ],
};
