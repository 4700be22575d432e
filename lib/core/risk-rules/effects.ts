/** What one program does with its arguments. Paths are as they were written. */
export type Effects = {
  deletes?: boolean;
  forcesPush?: boolean;
  isRoot?: boolean;
  /** It prints what it fetches, or saves that in the files that it writes. */
  downloads?: boolean;
  /** The folder that it works in, if that is not the shell's. */
  folder?: string | undefined;
  writes?: (string | undefined)[];
  /** The commands that it starts, each as its words. */
  starts?: string[][];
  /** The program text that it is given as an argument, or the file that it reads it from; `-` is its input. */
  code?: string | undefined;
  codeFile?: string | undefined;
  /** That text is a shell's, and so can be read. */
  isShell?: boolean;
};

export type Rule = (words: string[]) => Effects;

/** Each key lists the names, separated by spaces, that share a value. */
export function byName<Value>(table: Record<string, Value>): Map<string, Value> {
  return new Map(
    Object.entries(table).flatMap(([names, value]) => names.split(' ').map(name => [name, value] as const)),
  );
}

/** A path that is outside every project, for what is installed or set for the whole user or machine. */
export const elsewhere = '/';
