import {bypassIfPlain, bypassUnless, keepIfPath} from '../flags';
import type {LaunchRules} from '../launch';
import {mode} from '../modes';

export const launch: LaunchRules = {
  variables: ['COPILOT_HOME', 'COPILOT_MODEL'],
  firstPrompt: ['--interactive={prompt}'],
  model: {flags: ['--model'], aliases: ['auto'], takesReported: true},
  modes: {flags: ['--mode', '--plan', '--autopilot'], offered: [mode('plan', '--mode', 'plan')]},
  flags: [
    {names: '--experimental --plan --disable-builtin-mcps --no-ask-user --no-custom-instructions'},
    {names: '--disallow-temp-dir --no-experimental --no-remote --no-remote-export --no-bash-env --no-auto-update'},
    {names: '--disable-client-telemetry --banner --screen-reader --plain-diff --no-color --no-mouse'},
    {names: '--max-ai-credits --max-autopilot-continues --context --auto-tier --log-dir --log-level', takes: 'value'},
    {names: '--model --reasoning-effort --agent --add-dir --plugin-dir --disable-mcp-server', takes: 'value'},
    {names: '--deny-tool --deny-url --available-tools --excluded-tools --secret-env-vars', takes: 'list'},
    {names: '--additional-mcp-config', takes: 'value', verdict: keepIfPath},
    {names: '--mode', takes: 'value', verdict: bypassUnless('interactive', 'plan')},
    {names: '--yolo --allow-all --allow-all-tools --allow-all-paths --allow-all-urls', verdict: 'bypass'},
    {names: '--autopilot --trust-folder', verdict: 'bypass'},
    {names: '--allow-tool --allow-url', takes: 'list', verdict: bypassIfPlain},
    {names: '--continue --fleet -s --silent', verdict: 'spent'},
    {names: '-r --resume --session-id -n --name --worktree -C', takes: 'value', verdict: 'spent'},
    {names: '-i --interactive -p --prompt', takes: 'value', verdict: 'spent'},
  ],
  flagsToMove: () => [],
};
