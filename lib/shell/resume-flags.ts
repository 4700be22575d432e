// A resumed agent runs through the user's alias or function, which may add the very flags that the session had.
import {groupFlags, readFlags} from '../agents/flags';
import type {LaunchRules} from '../agents/launch';

/** `flags` are the session's own, and `words` resume it. */
export type ResumeOrder = {agent: string; program: string; flags: string[]; words: string[]};

/** With `unwanted` flags, the alias or function must be passed over. */
type ResumePlan = {args: string[]; unwanted: string[]};

/** Each flag with its values, in one form whether or not they were attached with =. */
function nameFlags(words: string[]): {name: string; words: string[]}[] {
  return groupFlags(words).map(group => ({name: group.join(' ').replace(/^(-[^\s=]+)=/, '$1 '), words: group}));
}

/** The words that follow the program's name, wherever the definition has that. */
function readAddedWords(definition: string, program: string): string[] {
  const text = definition.replaceAll('\\\n', ' ').replace(/['"\\]/g, '');
  const uses = text.matchAll(new RegExp(`\\b${program.replace(/\W/g, '\\$&')}[ \\t]+([^;\\n|&)]*)`, 'g'));
  return [...uses].flatMap(([, rest = '']) => rest.split(/\s+/)).filter(word => !/^(--|\$(@|\*|argv)|)$/.test(word));
}

/**
 * Some agents refuse a flag that is given twice, so one that the definition always adds is not replayed. And the
 * definition may not hand the agent a flag that skips permissions, unless the user chose that for this resume.
 */
export function planResume(rules: LaunchRules, {program, flags, words}: ResumeOrder, definition: string): ResumePlan {
  const added = readFlags(rules, readAddedWords(definition, program));
  const own = nameFlags(flags);
  const unwanted = nameFlags(added.bypassFlags).filter(({name}) => !own.some(each => each.name === name));
  if (unwanted.length > 0) return {args: [...flags, ...words], unwanted: [...new Set(unwanted.map(({name}) => name))]};
  const isConditional = /\b(if|case|switch)\b|&&|\|\||\b(and|or) /.test(definition);
  const certain = isConditional ? [] : nameFlags([...added.flags, ...added.bypassFlags]).map(({name}) => name);
  const replayed = own.filter(({name}) => !certain.includes(name)).flatMap(group => group.words);
  return {args: [...replayed, ...words], unwanted: []};
}
