// One short line for a tool call, in the same words whichever agent makes it.

import {excerpt} from '../basics/text';
import {findSubject} from './activity';
import {relativeTo} from './requests';

const lineLength = 160;
const searchedLength = 64 * 1024;

const commonNames: [string, RegExp][] = [
  ['Bash', /^(bash|shell|shell_command|exec_command|run_shell_command)$/],
  ['Read', /^(read|view|read_file)$/],
  ['Write', /^(write|create|write_file)$/],
  ['Edit', /^(edit|replace|apply_patch)$/],
];

function listPatchedFiles(patch: string, cwd: string): string {
  const headings = patch.slice(0, searchedLength).matchAll(/^\*\*\* \w+ File: (.+)$/gm);
  return [...headings].map(([, file = '']) => relativeTo(cwd, file)).join(', ');
}

export function describeTool(tool: string, input: unknown, cwd: string): string {
  const subject = findSubject(input);
  const patched = (tool === 'apply_patch' || subject.startsWith('apply_patch')) && listPatchedFiles(subject, cwd);
  if (patched) return excerpt(`Edit: ${patched}`, lineLength);
  const name = commonNames.find(([, names]) => names.test(tool))?.[0] ?? tool.replace(/^mcp__(.+?)__/, '$1 ');
  const shown = name === 'Bash' ? subject : relativeTo(cwd, subject);
  return excerpt([name || 'Tool', shown.slice(0, 2 * lineLength)].filter(Boolean).join(': '), lineLength);
}
