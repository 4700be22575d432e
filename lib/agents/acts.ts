// What a tool call would do, read from the names that agents and MCP servers give to tools and their fields.
import {quoteForShell} from '../basics/text';
import type {Acts} from '../core/risks';

const commandFields = ['command', 'cmd'];
const folderFields = ['cwd', 'workdir', 'directory', 'dir_path'];
const patchFields = ['command', 'input', 'patch', 'patchText'];
const fileFields = ['file_path', 'filePath', 'path', 'notebook_path', 'source', 'destination'];

function textsOf(input: Record<string, unknown>, names: string[]): string[] {
  return names.map(name => input[name]).filter(value => typeof value === 'string');
}

export function findActs(tool: string, input: Record<string, unknown>): Acts {
  const folder = textsOf(input, folderFields)[0] ?? '';
  if (tool === 'apply_patch') return {folder, patch: textsOf(input, patchFields).join('\n')};
  const words = Array.isArray(input.command) ? input.command.filter(word => typeof word === 'string') : [];
  const command = textsOf(input, commandFields)[0] ?? words.map(quoteForShell).join(' ');
  // As in `NotebookEdit`, and in `mcp__files__delete_file` without its server's name.
  const name = tool.slice(tool.lastIndexOf('__') + 1).replace(/(?<=[a-z])(?=[A-Z])/g, '_');
  const deletes = /(^|[\W_])(delete|remove)([\W_]|$)/i.test(name);
  const isChange = deletes || /(^|[\W_])(write|edit|create|replace|move)([\W_]|$)/i.test(name);
  return {command, folder, deletes, writes: isChange ? textsOf(input, fileFields) : []};
}
