import {bypassIfPlain, bypassUnless, keepIfPath} from '../flags';
import type {LaunchRules} from '../launch';
import {mode} from '../modes';

export const launch: LaunchRules = {
  variables: ['CLAUDE_CONFIG_DIR', 'ANTHROPIC_MODEL', 'CLAUDE_CODE_USE_BEDROCK', 'CLAUDE_CODE_USE_VERTEX'],
  firstPrompt: ['--', '{prompt}'],
  model: {flags: ['--model'], aliases: ['fable', 'opus', 'sonnet'], takesReported: true},
  modes: {
    flags: ['--permission-mode', '--dangerously-skip-permissions'],
    offered: [
      mode('plan', '--permission-mode', 'plan'),
      mode('ask', '--permission-mode', 'manual'),
      mode('accept-edits', '--permission-mode', 'acceptEdits'),
    ],
  },
  flags: [
    {names: '--chrome --no-chrome --ide --restricted --strict-mcp-config --disable-slash-commands'},
    {names: '--verbose --brief --ax-screen-reader --exclude-dynamic-system-prompt-sections --bare --safe-mode'},
    {names: '--autocompact --teammate-mode --system-prompt-file --append-system-prompt-file', takes: 'value'},
    {names: '--model --fallback-model --effort --agent --plugin-dir --setting-sources', takes: 'value'},
    {names: '--add-dir --tools --disallowedTools --disallowed-tools', takes: 'list'},
    {names: '--settings', takes: 'value', verdict: keepIfPath},
    {names: '--mcp-config', takes: 'list', verdict: keepIfPath},
    {
      names: '--permission-mode',
      takes: 'value',
      verdict: bypassUnless('default', 'manual', 'plan', 'dontAsk'),
      modes: {safe: 'manual', widest: 'bypassPermissions'},
    },
    {names: '--dangerously-skip-permissions --allow-dangerously-skip-permissions', verdict: 'bypass'},
    {names: '--allowedTools --allowed-tools', takes: 'list', verdict: bypassIfPlain},
    {names: '-c --continue --fork-session --tmux --bg --background -p --print', verdict: 'spent'},
    {names: '-r --resume --session-id --from-pr --teleport -n --name -w --worktree', takes: 'value', verdict: 'spent'},
    {names: '--bg-spare --output-format', takes: 'value', verdict: 'spent'},
  ],
  flagsToMove: () => [],
  forkArguments: ({sessionId}) => ['--resume', sessionId, '--fork-session'],
};
