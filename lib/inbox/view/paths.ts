import {graphemes, widthOf} from './cells';

export function shortenPath(folder: string, {settings: {userHome}}: {settings: {userHome: string}}): string {
  return `${folder}/`.startsWith(`${userHome}/`) ? `~${folder.slice(userHome.length)}` : folder;
}

/** The end of `text` that fits in `width` cells. */
export function takeEnd(text: string, width: number): string {
  const letters = graphemes(text.slice(-16 * Math.max(1, width))).slice(-Math.max(1, width));
  while (letters.length > 0 && widthOf(letters.join('')) > width) letters.shift();
  return letters.join('');
}

/** Cuts a path from its start, since its end says more. */
export function keepEnd(text: string, width: number, more: string): string {
  return widthOf(text) <= width ? text : more + takeEnd(text, width - 1);
}

function sharedLength(a: string, b: string): number {
  let length = 0;
  while (length < a.length && a[length] === b[length]) length++;
  return length;
}

/** As `keepEnd`, but it also keeps the folder in which the path differs from another that ends in the same way. */
export function keepPathApart(path: string, others: string[], width: number, more: string): string {
  const end = keepEnd(path, width, more);
  const twins = end === path ? [] : others.filter(other => other !== path && other.endsWith(end.slice(more.length)));
  if (twins.length === 0) return end;
  const fork = Math.max(...twins.map(twin => sharedLength(path, twin)));
  const start = path.lastIndexOf('/', fork - 1) + 1;
  const [folder = '', rest = ''] = path.slice(start).split(/(?=\/)(.*)/s);
  const kept = keepEnd(folder, Math.floor(width * 0.6), more);
  return kept + keepEnd(rest, width - widthOf(kept), more);
}

const separator = /[/\-_ .]/;
/** How many letters of its word are kept on each side of a difference, before any of the name's start. */
const context = 8;

/** The places of a name's letters, with those that say most first: each fork, its word, the start, and the end. */
function rankLetters(letters: string[], forks: number[], width: number): number[] {
  const ranked = [...forks];
  const inWord = (at: number): boolean => !separator.test(letters[at] ?? ' ');
  let after = forks;
  let before = forks;
  for (let distance = 0; distance < context && after.length + before.length > 0; distance++) {
    after = after.map(at => at + 1).filter(inWord);
    before = before.map(at => at - 1).filter(inWord);
    ranked.push(...after, ...before);
  }
  const all = [...letters.keys()];
  return [...ranked, ...all.slice(0, width / 4), ...all.slice(Math.max(...forks)), ...all.reverse()];
}

/** What is left of a name in `width` cells, as the pieces between its cuts. A cut takes one cell. */
function cutAround(letters: string[], forks: number[], width: number): string[] {
  const isKept = letters.map(() => false);
  let used = 1;
  let isFull = false;
  for (const at of rankLetters(letters, forks, width)) {
    if (isKept[at] || (isFull && (isKept[at - 1] === false || isKept[at + 1] === false))) continue;
    // A letter splits a cut in two, shortens it, or closes it.
    const cost = widthOf(letters[at] ?? '') - 1 + Number(isKept[at - 1] === false) + Number(isKept[at + 1] === false);
    isFull ||= used + cost > width;
    if (isFull && cost > 0) continue;
    isKept[at] = true;
    used += cost;
  }
  const pieces = [''];
  for (const [at, letter] of letters.entries()) {
    if (isKept[at]) pieces[pieces.length - 1] += letter;
    else if (isKept[at - 1] !== false) pieces.push('');
  }
  return pieces;
}

function couldStandFor(pieces: string[], name: string): boolean {
  if (!name.startsWith(pieces[0] ?? '') || !name.endsWith(pieces.at(-1) ?? '')) return false;
  let end = 0;
  return pieces.every(piece => {
    const start = name.indexOf(piece, end);
    end = start + piece.length;
    return start !== -1;
  });
}

/**
 * Shortens a name to `width` cells. It keeps the fork, where it starts to differ, from the most similar of the `others`,
 * and then that from each one which the result could still stand for. One whose start says enough is left to be cut at its end.
 */
export function keepDifference(name: string, others: string[], width: number, more: string): string {
  if (widthOf(name) <= width) return name;
  const shared = others.map(other => (other === name ? -1 : sharedLength(name, other)));
  let fork = Math.max(-1, ...shared);
  if (fork === -1 || widthOf(name.slice(0, fork)) + 5 < width) return name;
  const letters = graphemes(name);
  const kept = new Set<number>();
  const places: number[] = [];
  let pieces: string[];
  do {
    places.push(graphemes(name.slice(0, fork + 1)).length - 1);
    pieces = cutAround(letters, places, width);
    kept.add(fork);
    fork = shared.reduce(
      (next, at, index) => (at > next && !kept.has(at) && couldStandFor(pieces, others[index] ?? '') ? at : next),
      -1,
    );
  } while (fork !== -1 && 2 * places.length < width);
  return pieces.join(more);
}
