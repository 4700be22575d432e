// The command lines that open a shell, the editor or one of the user's own commands in an agent's folder.
import path from 'node:path';
import type {Job} from '../../protocol/data/landing';
import type {Workplace} from '../../protocol/requests/landing';

type Outing = Extract<Job, {kind: 'shell' | 'editor' | 'command'}>;

/** Paths are absolute, so that no name can pass for a flag or for an editor's command. */
function editorArguments(editor: string, file: string, line: number, folder: string): string[] {
  const program = path.basename(editor.trim().split(/\s+/)[0] ?? '');
  if (file === '') return /^(nano|pico|micro|mg|joe|ed)$/.test(program) ? [] : [folder];
  if (line === 0) return [file];
  if (/^(code|code-insiders|codium|cursor|windsurf)$/.test(program)) return ['--goto', `${file}:${line}`];
  if (/^(idea|pycharm|webstorm|goland|clion|rubymine|phpstorm|mate|kate)$/.test(program))
    return ['--line', `${line}`, file];
  return /^(subl|zed|zeditor|hx|helix)$/.test(program) ? [`${file}:${line}`] : [`+${line}`, file];
}

/** As in git, a shell parses the editor's command, which may have flags. */
export function commandFor(job: Outing, {folder}: Workplace, env: NodeJS.ProcessEnv): string[] {
  if (job.kind === 'shell') return [env.SHELL || '/bin/sh', '-l'];
  if (job.kind === 'command') return ['/bin/sh', '-c', job.run];
  const editor = env.VISUAL || env.EDITOR || 'vi';
  const file = job.file && path.resolve(folder, job.file);
  return ['/bin/sh', '-c', `${editor} "$@"`, 'sh', ...editorArguments(editor, file, job.line, folder)];
}

export function variablesOf({name, branch, base}: Workplace): NodeJS.ProcessEnv {
  return {AINB_NAME: name, AINB_BRANCH: branch, AINB_BASE: base};
}
