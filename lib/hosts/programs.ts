import path from 'node:path';

const interpreter = /^(node|nodejs|bun)$/;

export function isInterpreted(argv: string[]): boolean {
  return interpreter.test(path.basename(argv[0] ?? ''));
}

/** The arguments of a process that runs a matching program, directly or through Node; null for any other process. */
export function argumentsOf(argv: string[], program: RegExp): string[] | null {
  const position = isInterpreted(argv) ? argv.findIndex((word, index) => index > 0 && !word.startsWith('-')) : 0;
  return program.test(argv[position] ?? '') ? argv.slice(position + 1) : null;
}
