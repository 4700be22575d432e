/** A failure that the user can fix. It is shown as the cause, then the remedy, with no stack trace. */
export class Problem extends Error {
  readonly remedy: string;
  readonly exitCode: number;

  constructor(cause: string, remedy = '', exitCode = 1) {
    super(cause);
    this.remedy = remedy;
    this.exitCode = exitCode;
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

export function codeOf(error: unknown): string {
  return error instanceof Error && 'code' in error ? String(error.code) : '';
}

/** The cause and the remedy, on one line. */
export function explain(error: unknown): string {
  // Not `instanceof Problem`: a popup has its own copy of that class.
  return error instanceof Error && 'remedy' in error ? `${error.message} ${error.remedy}`.trim() : messageOf(error);
}
