import {stripVTControlCharacters} from 'node:util';

const ink =
  (code: number) =>
  (text: string): string =>
    `\x1b[${code}m${text}\x1b[0m`;

export const bold = ink(1);
export const dim = ink(2);
export const red = ink(31);
export const green = ink(32);
export const yellow = ink(33);
export const cyan = ink(36);

export type Call = {name: string; input: object; outcome: string};

/** The tool call that a line in a pane shows, if it shows one. */
export function readToolLine(line: string): Call | null {
  const [, name, subject, outcome = ''] = /^● (\w+) (.+?)(?: {2}(.*))?$/.exec(stripVTControlCharacters(line)) ?? [];
  return name ? {name, input: {[name === 'Bash' ? 'command' : 'file_path']: subject}, outcome} : null;
}

/** The calls in a pane's lines. The lines below a call are the start of its outcome. */
export function readCalls(lines: string[]): Call[] {
  return lines.flatMap((line, index) => {
    const call = readToolLine(line);
    const below = lines.slice(index + 1);
    const printed = below
      .slice(0, [...below, line].findIndex(readToolLine))
      .map(each => stripVTControlCharacters(each).trim());
    return call ? {...call, outcome: [...printed, call.outcome].join('\n')} : [];
  });
}
