/** Ids begin with the time, which keeps inserts at the end of their index. */
export function createId(): string {
  return Date.now().toString(36) + Math.random().toString(36).slice(2, 10).padEnd(8, '0');
}
