const timeOrderedId = /^(?:[\da-f]{8}-[\da-f]{4}-7|[a-z]+_)/;

export function slug(text: string): string {
  return text
    .toLowerCase()
    .replace(/[^\p{L}\p{N}_.]+/gu, '-')
    .replace(/^[-.]+|-+$/g, '')
    .slice(0, 40);
}

const fillers = /^(a|an|the|please|to|of|in|on|for|and|can|could|you|it|this|that|is|my|our)$/;

/** A few words of a prompt, fit to name a branch or an agent. It is empty if the prompt has none. */
export function suggestName(prompt: string): string {
  const words =
    prompt
      .toLowerCase()
      .slice(0, 500)
      .replace(/['’]/g, '')
      .match(/[\p{L}\p{N}][\p{L}\p{N}\p{M}]*/gu) ?? [];
  const telling = words.filter(word => !fillers.test(word));
  const name = (telling.length > 0 ? telling : words).slice(0, 4).join('-');
  return [...name].slice(0, 32).join('').replace(/-$/, '');
}

/** `base` if it is free, or else `base` with the first free number. */
export function numberIfTaken(base: string, isTaken: (name: string) => boolean): string {
  let name = base;
  for (let copy = 2; isTaken(name); copy++) name = `${base}-${copy}`;
  return name;
}

/** A short name that no other session has, such as `shop-7f2a`. */
export function nameSession(project: string, sessionId: string, isTaken: (name: string) => boolean): string {
  const letters = sessionId.toLowerCase().replace(/[^a-z\d]/g, '');
  // Ids that start with the time, or with a type prefix, differ only at their end.
  const tag = timeOrderedId.test(sessionId) ? letters.slice(-4) : letters.slice(0, 4);
  return numberIfTaken([slug(project) || 'agent', tag].filter(Boolean).join('-'), isTaken);
}

/** Takes `NAME@MACHINE` apart. `machine` is empty if the text names none. */
export function splitMachine(text: string): {name: string; machine: string} {
  const [, name = text, machine = ''] = /^(.+)@([\w-]+)$/s.exec(text) ?? [];
  return {name, machine};
}
