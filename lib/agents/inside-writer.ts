// Our code inside an agent has no pid of its own, so the names of its spool files begin with a number that no pid has.

export const lowestWriterId = 2 ** 22;

/** Such files tell of the ends of tool calls, which can wait a moment. */
export function isWrittenInside(spoolName: string): boolean {
  return Number.parseInt(spoolName, 10) >= lowestWriterId;
}
