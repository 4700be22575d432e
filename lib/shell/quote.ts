export type Dialect = 'sh' | 'fish';

/** Always in quotes, so that no alias takes the word's place. */
export function quoteIn(dialect: Dialect, word: string): string {
  return `'${dialect === 'fish' ? word.replace(/['\\]/g, '\\$&') : word.replaceAll("'", "'\\''")}'`;
}

export function quoteAllIn(dialect: Dialect, words: string[]): string {
  return words.map(word => quoteIn(dialect, word)).join(' ');
}
