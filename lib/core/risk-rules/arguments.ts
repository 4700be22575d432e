// Tells a program's options from its operands, as getopt does.

export type Arguments = {
  operands: string[];
  /** Whether any of these options, separated by spaces, is given. */
  has: (names: string) => boolean;
  /** The value of the first of them that has one. */
  value: (names: string) => string | undefined;
};

/** `valued` lists the options that take a value. With `stopsAtOperand`, the first operand ends the options. */
export function readArguments(words: string[], valued = '', stopsAtOperand = false): Arguments {
  const takesValue = new Set(valued.split(' '));
  const options = new Map<string, string | undefined>();
  const operands: string[] = [];
  let at = 0;
  while (at < words.length) {
    const word = words[at++] ?? '';
    if (word === '--') {
      options.set(word, undefined);
      break;
    }
    if (!word.startsWith('-') || word === '-') {
      operands.push(word);
      if (stopsAtOperand) break;
    } else if (word.startsWith('--')) {
      const [, name = '', value] = /^([^=]*)(?:=(.*))?$/s.exec(word) ?? [];
      options.set(name, value ?? (takesValue.has(name) ? words[at++] : undefined));
    } else {
      for (let letter = 1; letter < word.length; letter++) {
        const name = `-${word[letter]}`;
        options.set(name, takesValue.has(name) ? word.slice(letter + 1) || words[at++] : undefined);
        if (takesValue.has(name)) break;
      }
    }
  }
  const values = (names: string): (string | undefined)[] => names.split(' ').map(name => options.get(name));
  return {
    operands: operands.concat(words.slice(at)),
    has: names => names.split(' ').some(name => options.has(name)),
    value: names => values(names).find(value => value !== undefined),
  };
}
