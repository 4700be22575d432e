import {isDeepStrictEqual} from 'node:util';
import {getNodeValue, type JSONPath, type Node} from 'jsonc-parser';
import type {HookGroups} from '../agents/agent';
import {append, lineOf, nodeAt, parseJsonText, removeNode, replaceNode} from './json-text';

function expectContainer(text: string, path: JSONPath, type: 'object' | 'array'): Node | undefined {
  const node = nodeAt(text, path);
  if (!node) return undefined;
  const name = path.join('.');
  if (node.type !== type) throw new Error(`has a "${name}" that is not an ${type} (line ${lineOf(text, node)})`);
  const twin = node.parent?.parent?.children?.filter(member => member.children?.[0]?.value === path.at(-1))[1];
  if (twin) throw new Error(`has "${name}" twice (line ${lineOf(text, twin)})`);
  return node;
}

function eventsIn(text: string): string[] {
  return nodeAt(text, ['hooks'])?.children?.map(member => String(member.children?.[0]?.value)) ?? [];
}

function ourGroups(text: string, event: string, step: HookGroups): Node[] {
  const list = nodeAt(text, ['hooks', event]);
  return list?.type === 'array' ? (list.children ?? []).filter(group => step.isOurs(getNodeValue(group))) : [];
}

function hooksIn(group: unknown): unknown[] {
  const {hooks} = group as {hooks?: unknown};
  return Array.isArray(hooks) ? hooks : [];
}

/** The user may have put a hook of their own in our group. */
function isTheirs(hook: unknown): boolean {
  return !/AINB_AGENT=|hooks\/notify\.sh/.test(JSON.stringify(hook));
}

function removeGroups(text: string, event: string, step: HookGroups, keep: number): string {
  const last = ourGroups(text, event, step).slice(keep).at(-1);
  if (!last) return text;
  const {_ainb_managed: _, ...group}: Record<string, unknown> = getNodeValue(last);
  const hooks = hooksIn(group).filter(isTheirs);
  const edited = hooks.length > 0 ? replaceNode(text, last, {...group, hooks}) : removeNode(text, last);
  return removeGroups(edited, event, step, keep);
}

function keepTheirs(present: unknown, wanted: unknown): unknown {
  const hooks = hooksIn(present).filter(isTheirs);
  if (hooks.length === 0) return wanted;
  hooks.splice(
    hooksIn(present).findIndex(hook => !isTheirs(hook)),
    0,
    ...hooksIn(wanted),
  );
  return {...(present as object), hooks};
}

// Trust is keyed by position, so our group is updated where it stands, or else goes last.
function placeGroup(text: string, event: string, step: HookGroups): string {
  const group = step.groups[event];
  const hooks = expectContainer(text, ['hooks'], 'object');
  if (!hooks) return append(text, parseJsonText(text, true), {[event]: [group]}, 'hooks');
  const list = expectContainer(text, ['hooks', event], 'array');
  if (!list) return append(text, hooks, [group], event);
  const [ours] = ourGroups(text, event, step);
  if (!ours) return append(text, list, group);
  // A generated file may have its keys in another order. The copy gives the parser's objects a prototype.
  const present: unknown = structuredClone(getNodeValue(ours));
  const isPresent = (form: unknown): boolean => !!form && isDeepStrictEqual(present, keepTheirs(present, form));
  return [group, step.earlierGroups?.[event]].some(isPresent)
    ? text
    : replaceNode(text, ours, keepTheirs(present, group));
}

export function addHookGroups(given: string, step: HookGroups): string {
  let text = given.trim() === '' ? '{}\n' : given;
  parseJsonText(text, step.allowsComments);
  for (const event of Object.keys(step.groups)) text = placeGroup(text, event, step);
  for (const event of eventsIn(text)) text = removeGroups(text, event, step, event in step.groups ? 1 : 0);
  parseJsonText(text, step.allowsComments);
  return text;
}

/** Also removes the lists that this leaves empty, unless `original` had them. */
export function removeHookGroups(given: string, step: HookGroups, original: string): string {
  if (given.trim() === '') return given;
  parseJsonText(given, step.allowsComments);
  let text = given;
  const prune = (path: JSONPath): void => {
    const node = nodeAt(text, path);
    const wasThere = original.trim() !== '' && !!nodeAt(original, path);
    if (node?.children?.length === 0 && !wasThere) text = removeNode(text, node);
  };
  for (const event of eventsIn(text).filter(name => ourGroups(given, name, step).length > 0)) {
    text = removeGroups(text, event, step, 0);
    prune(['hooks', event]);
  }
  if (text !== given) prune(['hooks']);
  parseJsonText(text, step.allowsComments);
  return text;
}
