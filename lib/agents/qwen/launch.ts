import {bypassIfPlain, bypassUnless, keepIfPath} from '../flags';
import type {LaunchRules} from '../launch';
import {mode} from '../modes';
import {inputFlag, newInputFile} from './driver';
import {folderVariable} from './plan';

export const launch: LaunchRules = {
  variables: [],
  folderVariable,
  firstPrompt: ['--prompt-interactive={prompt}'],
  addedFlags: startId => [inputFlag, newInputFile(startId)],
  model: {flags: ['--model', '-m'], takesReported: true},
  modes: {
    flags: ['--approval-mode', '--yolo', '-y'],
    offered: [
      mode('plan', '--approval-mode', 'plan'),
      mode('ask', '--approval-mode', 'default'),
      mode('accept-edits', '--approval-mode', 'auto-edit'),
    ],
  },
  flags: [
    {names: '-s --sandbox --screen-reader -d --debug --experimental-lsp --bare --safe-mode'},
    {names: '-m --model --auth-type --output-style --sandbox-image', takes: 'value'},
    {names: inputFlag, takes: 'value', isAdded: true},
    {names: '--max-session-turns --max-wall-time --max-tool-calls --max-subagent-depth', takes: 'value'},
    {names: '--exclude-tools --core-tools --allowed-mcp-server-names --disabled-slash-commands', takes: 'list'},
    {names: '-e --extensions --fallback-model --include-directories --add-dir', takes: 'list'},
    {names: '--mcp-config', takes: 'value', verdict: keepIfPath},
    {
      names: '--approval-mode',
      takes: 'value',
      verdict: bypassUnless('default', 'plan'),
      modes: {safe: 'default', widest: 'yolo'},
    },
    {names: '-y --yolo', verdict: 'bypass'},
    {names: '--allowed-tools', takes: 'list', verdict: bypassIfPlain},
    {names: '-c --continue --fork-session', verdict: 'spent'},
    {names: '-r --resume --session-id --worktree -i --prompt-interactive', takes: 'value', verdict: 'spent'},
    {names: '-p --prompt -o --output-format', takes: 'value', verdict: 'spent'},
  ],
};
