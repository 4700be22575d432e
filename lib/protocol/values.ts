// The values that messages between machines are made of. The receiver cuts long texts and lists.
import * as v from 'valibot';
import {oneLine} from '../basics/text';
import {risks} from '../core/risks';

export const time = v.pipe(v.number(), v.minValue(0), v.maxValue(8e15));
export const count = v.pipe(v.number(), v.safeInteger(), v.minValue(0));
export const flag = v.boolean();

export function cutText(most: number): v.GenericSchema<string, string> {
  return v.pipe(
    v.string(),
    v.transform(text => text.slice(0, most)),
  );
}

export function cutList<Output>(
  schema: v.GenericSchema<unknown, Output>,
  most: number,
): v.GenericSchema<unknown, Output[]> {
  return v.pipe(
    v.array(v.unknown()),
    v.transform(all => all.slice(0, most)),
    v.array(schema),
  );
}

export const line = v.pipe(cutText(2000), v.transform(oneLine));
export const waitKind = v.picklist(['permission', 'question', 'plan', 'dialog', 'stall', 'mail']);
/** Each known mark once, in order. Any other word is dropped. */
export const riskList = v.pipe(
  v.array(v.unknown()),
  v.transform(all => risks.filter(risk => all.includes(risk))),
);

/** A pane on another machine. Its socket and id mean nothing to a tmux here. */
export const paneChoice = v.object({id: line, socket: cutText(4096), label: line, path: line, windowName: line});

export const changeCount = v.object({files: count, added: count, removed: count, unsure: v.exactOptional(count)});
