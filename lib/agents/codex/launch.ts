import {bypassUnless} from '../flags';
import type {LaunchRules} from '../launch';
import {mode} from '../modes';

const modelSetting = /^(model|model_provider|model_reasoning_effort)=/;

export const launch: LaunchRules = {
  variables: ['CODEX_HOME'],
  firstPrompt: ['--', '{prompt}'],
  model: {flags: ['--model', '-m'], takesReported: true},
  modes: {
    flags: ['--sandbox', '-s', '--yolo', '--dangerously-bypass-approvals-and-sandbox', '--approve-for-me'],
    offered: [mode('read-only', '--sandbox', 'read-only'), mode('workspace-write', '--sandbox', 'workspace-write')],
  },
  flags: [
    {names: '--oss --search --no-alt-screen --no-daemon --strict-config'},
    {names: '-m --model -p --profile --local-provider --enable --disable --add-dir', takes: 'value'},
    {names: '-c --config', takes: 'value', verdict: ([setting = '']) => (modelSetting.test(setting) ? 'keep' : 'omit')},
    {
      names: '-s --sandbox',
      takes: 'value',
      verdict: bypassUnless('read-only'),
      modes: {safe: 'read-only', widest: 'danger-full-access'},
    },
    {
      names: '-a --ask-for-approval',
      takes: 'value',
      verdict: bypassUnless('untrusted', 'on-request'),
      modes: {safe: 'on-request', widest: 'never'},
    },
    {names: '--yolo --dangerously-bypass-approvals-and-sandbox', verdict: 'bypass'},
    {names: '--approve-for-me --dangerously-bypass-hook-trust', verdict: 'bypass'},
    {names: '--worktree --last --all', verdict: 'spent'},
    {names: '-C --cd -i --image', takes: 'value', verdict: 'spent'},
  ],
  flagsToMove: folder => [`--cd=${folder}`],
  forkArguments: ({sessionId}) => ['fork', sessionId],
};
