const timeOrderedId = /^(?:[\da-f]{8}-[\da-f]{4}-7|[a-z]+_)/;

export function slug(text: string): string {
  return text
    .toLowerCase()
    .replace(/[^\p{L}\p{N}_.]+/gu, '-')
    .replace(/^[-.]+|-+$/g, '')
    .slice(0, 40);
}

/** A short name that no other session has, such as `shop-7f2a`. */
export function nameSession(project: string, sessionId: string, isTaken: (name: string) => boolean): string {
  const letters = sessionId.toLowerCase().replace(/[^a-z\d]/g, '');
  // Ids that start with the time, or with a type prefix, differ only at their end.
  const tag = timeOrderedId.test(sessionId) ? letters.slice(-4) : letters.slice(0, 4);
  const base = [slug(project) || 'agent', tag].filter(Boolean).join('-');
  let name = base;
  for (let copy = 2; isTaken(name); copy++) name = `${base}-${copy}`;
  return name;
}
