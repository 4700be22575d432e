const tailLength = 8;
let lastAt = 0;
let tail = 0;

/** Ids sort in the order in which they were made, also within one millisecond. Inserts then go to their index's end. */
export function createId(): string {
  const now = Date.now();
  // A random start keeps two processes apart, and one in the lower half leaves room to count up.
  tail = now === lastAt ? tail + 1 : Math.floor((Math.random() * 36 ** tailLength) / 2);
  lastAt = now;
  return now.toString(36) + tail.toString(36).padStart(tailLength, '0');
}
