// Our `[[name]]` entries in a TOML file that belongs to the user.
import {isDeepStrictEqual} from 'node:util';
import {stringify} from 'smol-toml';
import type {TomlList} from '../agents/agent';
import {appendBlock, keepsTheRest, readToml} from './toml-table';

function isOurs(entry: unknown): boolean {
  return JSON.stringify(entry).includes('AINB_AGENT=');
}

function entriesIn(text: string, {name}: TomlList): unknown[] {
  const entries = readToml(text)[name];
  return Array.isArray(entries) ? entries : [];
}

function withoutOurs(step: TomlList): (text: string) => Record<string, unknown> {
  return text => ({...readToml(text), [step.name]: entriesIn(text, step).filter(each => !isOurs(each))});
}

export function removeTomlList(text: string, step: TomlList): string {
  if (!entriesIn(text, step).some(isOurs)) return text;
  const header = String.raw`^[ \t]*\[\[[ \t]*${step.name}[ \t]*\]\].*(?:\r?\n|$)`;
  const comments = String.raw`(?:[ \t]*(?:#.*)?\r?\n)*`;
  const setting = String.raw`[ \t]*[^\s#[].*(?:\r?\n|$)`;
  // An entry takes the blank line above it along. Comments after its last setting belong to what follows.
  const entry = new RegExp(String.raw`(?:^\r?\n)?${header}(?:${comments}${setting})*`, 'gm');
  const rest = text.replace(entry, block => (isOurs(block.replace(/^[ \t]*#.*/gm, '')) ? '' : block));
  if (keepsTheRest(text, rest, withoutOurs(step)) && !entriesIn(rest, step).some(isOurs)) return rest;
  throw new Error(`has our ${step.name} in a form that they cannot be taken from; delete those that hold AINB_AGENT=`);
}

export function addTomlList(text: string, step: TomlList): string {
  // The copy gives the parser's objects a prototype.
  if (isDeepStrictEqual(structuredClone(entriesIn(text, step).filter(isOurs)), step.entries)) return text;
  const added = appendBlock(removeTomlList(text, step), stringify({[step.name]: step.entries}), text);
  if (keepsTheRest(text, added, withoutOurs(step))) return added;
  const {name} = step;
  const change = isDeepStrictEqual(readToml(text)[name], [])
    ? `delete the line \`${name} = []\``
    : `put each of yours under a line that says [[${name}]]`;
  throw new Error(`writes ${name} in a form that [[${name}]] cannot be added to; ${change}`);
}
