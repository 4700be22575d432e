import {buffer} from 'node:stream/consumers';
import {Problem} from '../../basics/errors';
import {longestPrompt} from '../../core/steering';
import {decodeText} from '../../system/files';

/** The words as one text or, for `-`, what is on stdin. */
export async function readText(words: string[], noun: string): Promise<string> {
  if (words.join(' ') !== '-') return words.join(' ');
  const bytes = await buffer(process.stdin);
  try {
    return decodeText(bytes).replaceAll('\r\n', '\n').trimEnd();
  } catch {
    throw new Problem(`The ${noun} is not UTF-8 text.`, 'Convert it first, for example with iconv.');
  }
}

export async function readPrompt(words: string[]): Promise<string> {
  const text = (await readText(words, 'prompt')).trim();
  if (text === '') throw new Problem('The prompt is blank, so nothing was sent.', '', 2);
  if (text.includes('\0')) throw new Problem('The prompt holds a NUL, as UTF-16 does.', 'Save it as UTF-8 text.');
  if (text.length <= longestPrompt) return text;
  throw new Problem(
    `The prompt has ${text.length} characters, and ${longestPrompt} is the most.`,
    'Put the text in a file, and give its path.',
  );
}
