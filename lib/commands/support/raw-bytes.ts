// Node decodes its arguments and environment as UTF-8, which changes any that are not. bin/runtime/run-prefix.sh hands
// the bytes of those over, and a shell puts them back, since Node cannot pass them on either.

function printBytes(bytes: Buffer): string {
  return `$(printf '${[...bytes].map(byte => `\\${byte.toString(8).padStart(3, '0')}`).join('')}.')`;
}

/**
 * A script that runs its own arguments as a command, with the original bytes in place of each word and variable that
 * Node changed. `encoded` has those originals in hexadecimal, arguments first and in order.
 */
export function restoringScript(encoded: string, command: string[], env: NodeJS.ProcessEnv): string {
  const originals = encoded
    .split(' ')
    .filter(Boolean)
    .map(hex => Buffer.from(hex, 'hex'));
  const steps: string[] = [];
  // The dot keeps the shell from dropping a line break at the end.
  const restore = (text: string): string | undefined => {
    const index = originals.findIndex(bytes => bytes.toString() === text);
    const [bytes] = index === -1 ? [] : originals.splice(index, 1);
    return bytes && `"\${ainb_${steps.push(`ainb_${steps.length + 1}=${printBytes(bytes)}`)}%.}"`;
  };
  const words = command.map((word, index) => restore(word) ?? `"\${${index + 1}}"`);
  const variables = Object.entries(env).flatMap(([name, value]) => restore(`${name}=${value}`) ?? []);
  return [...steps, `exec ${[...(variables.length > 0 ? ['env', ...variables] : []), ...words].join(' ')}`].join('\n');
}
