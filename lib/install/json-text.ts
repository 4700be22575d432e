// Edits to a user's JSON that leave every other byte, comments included, as it was.
import {
  createScanner,
  findNodeAtLocation,
  type JSONPath,
  type Node,
  type ParseError,
  parseTree,
  printParseErrorCode,
} from 'jsonc-parser';

export function parseJsonText(text: string, allowsComments: boolean): Node {
  const errors: ParseError[] = [];
  const root = parseTree(text, errors, {disallowComments: !allowsComments});
  const [error] = errors;
  if (error) {
    const before = text.slice(0, error.offset);
    const isStrayComma = /,\s*$/.test(before) && /[}\]]/.test(text[error.offset] ?? '');
    const line = (isStrayComma ? before.trimEnd() : before).split('\n').length;
    const words = printParseErrorCode(error.error)
      .replace(/\B[A-Z]/g, ' $&')
      .toLowerCase();
    const cause = isStrayComma ? `a comma before "${text[error.offset]}"` : words;
    throw new Error(`is not valid JSON (line ${line}: ${cause})`);
  }
  if (root?.type !== 'object') throw new Error('is not a JSON object (line 1)');
  return root;
}

export function nodeAt(text: string, path: JSONPath): Node | undefined {
  return findNodeAtLocation(parseJsonText(text, true), path);
}

export function lineOf(text: string, node: Node): number {
  return text.slice(0, node.offset).split('\n').length;
}

function splice(text: string, start: number, end: number, inserted = ''): string {
  return text.slice(0, start) + inserted + text.slice(end);
}

function styleAt(text: string, offset: number): {unit: string; newline: string} {
  const line = text.slice(text.lastIndexOf('\n', offset) + 1);
  const newline = (text.includes('\r\n') ? '\r\n' : '\n') + (/^[ \t]*/.exec(line)?.[0] ?? '');
  return {unit: /^[ \t]+(?=")/m.exec(text)?.[0] ?? '  ', newline};
}

export function replaceNode(text: string, node: Node, value: unknown): string {
  const {unit, newline} = styleAt(text, node.offset);
  return splice(
    text,
    node.offset,
    node.offset + node.length,
    JSON.stringify(value, null, unit).replaceAll('\n', newline),
  );
}

/** Adds an element to an array or, with `key`, a member to an object. */
export function append(text: string, parent: Node, value: unknown, key?: string): string {
  const {unit, newline} = styleAt(text, parent.offset);
  const json = `\n${key === undefined ? '' : `${JSON.stringify(key)}: `}${JSON.stringify(value, null, unit)}`;
  const last = parent.children?.at(-1);
  const closer = parent.offset + parent.length - 1;
  // After any comment that follows the last child, which would otherwise come to describe ours.
  const end = text.slice(0, closer).trimEnd().length;
  const added = splice(text, end, end, json.replaceAll('\n', newline + unit) + (last || end < closer ? '' : newline));
  return last ? splice(added, last.offset + last.length, last.offset + last.length, ',') : added;
}

function commaAfter(text: string, node: Node): number {
  const scanner = createScanner(text, true);
  scanner.setPosition(node.offset + node.length);
  scanner.scan();
  return scanner.getTokenOffset();
}

// jsonc-parser's own removal eats comments, and breaks on the last element of a one-line array.
export function removeNode(text: string, value: Node): string {
  const node = value.parent?.type === 'property' ? value.parent : value;
  const siblings = node.parent?.children ?? [];
  const previous = siblings[siblings.indexOf(node) - 1];
  const end = node.offset + node.length;
  const before = text.slice(0, node.offset).trimEnd();
  // The line break after a line comment must stay unless another follows.
  const start = /\/\/[^\n]*$/.test(before) && !/^,?[ \t]*\r?\n/.test(text.slice(end)) ? node.offset : before.length;
  if (node !== siblings.at(-1)) {
    const comma = commaAfter(text, node);
    return splice(splice(text, comma, comma + 1), start, end);
  }
  const removed = splice(text, start, end);
  return previous ? splice(removed, commaAfter(text, previous), commaAfter(text, previous) + 1) : removed;
}
