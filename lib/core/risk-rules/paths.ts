// Where a path leads, judged from its text alone.

/** Stands for a part of a word that only the shell could work out, such as a variable's value. */
export const unknown = '\0';

const longestPath = 1024;
const harmless = /^\/dev\/(null|zero|stdin|stdout|stderr|tty|fd\/.*)$/;

export function baseName(file: string): string {
  return file.slice(file.lastIndexOf('/') + 1);
}

/** An absolute path without `.` and `..`; empty if it is not known where it starts. */
export function resolvePath(folder: string, file: string): string {
  const isAbsolute = file.startsWith('/');
  if (file.startsWith(unknown) || (!isAbsolute && folder === '')) return '';
  let path = isAbsolute || folder === '/' ? '' : folder;
  for (const part of file.slice(0, 4 * longestPath).split('/')) {
    if (part === '..') path = path.slice(0, Math.max(0, path.lastIndexOf('/')));
    else if (part !== '.' && part !== '') path += `/${part}`;
  }
  return path.slice(0, longestPath) || '/';
}

/** Both are results of `resolvePath`. */
export function isOutside(project: string, path: string): boolean {
  if (path === '' || project === '' || project === '/' || harmless.test(path)) return false;
  return path !== project && !path.startsWith(`${project}/`);
}
