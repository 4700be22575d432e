import fs from 'node:fs';
import {bypassIfPlain, bypassUnless} from '../flags';
import type {LaunchRules} from '../launch';
import {mode} from '../modes';

export const launch: LaunchRules = {
  variables: ['GEMINI_CLI_HOME', 'GEMINI_MODEL'],
  firstPrompt: ['--prompt-interactive={prompt}'],
  needsLeadIn: true,
  model: {flags: ['--model', '-m'], aliases: ['auto', 'pro', 'flash', 'flash-lite'], takesReported: true},
  modes: {
    flags: ['--approval-mode', '--yolo', '-y'],
    offered: [
      mode('plan', '--approval-mode', 'plan'),
      mode('ask', '--approval-mode', 'default'),
      mode('accept-edits', '--approval-mode', 'auto_edit'),
    ],
  },
  flags: [
    {names: '-s --sandbox --screen-reader -d --debug'},
    {names: '-m --model -e --extensions --include-directories --allowed-mcp-server-names', takes: 'value'},
    {names: '--policy --admin-policy', takes: 'value'},
    {
      names: '--approval-mode',
      takes: 'value',
      verdict: bypassUnless('default', 'plan'),
      modes: {safe: 'default', widest: 'yolo'},
    },
    {names: '-y --yolo --skip-trust', verdict: 'bypass'},
    {names: '--allowed-tools', takes: 'value', verdict: bypassIfPlain},
    {names: '-r --resume --session-id --session-file -w --worktree', takes: 'value', verdict: 'spent'},
    {names: '-i --prompt-interactive -p --prompt -o --output-format', takes: 'value', verdict: 'spent'},
  ],
  // It may send a first prompt before it has loaded the conversation, and the model then gets none of that.
  forkArguments: ({transcript}, hasPrompt) =>
    !hasPrompt && fs.existsSync(transcript) ? [`--session-file=${transcript}`] : null,
};
