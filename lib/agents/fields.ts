import * as v from 'valibot';

// Agents change their payloads without notice, so a field that is missing or of another type reads as empty.

export const text = v.fallback(v.string(), '');
export const flag = v.fallback(v.boolean(), false);
export const anything = v.optional(v.unknown());
export const members = v.fallback(v.record(v.string(), v.unknown()), {});

export function listOf<Schema extends v.GenericSchema>(
  element: Schema,
): v.GenericSchema<unknown, v.InferOutput<Schema>[]> {
  return v.fallback(v.array(element), []);
}

export function recordOf<Output>(
  member: v.GenericSchema<unknown, Output>,
): v.GenericSchema<unknown, Record<string, Output>> {
  return v.fallback(v.record(v.string(), member), (): Record<string, Output> => ({}));
}

export function shape<Entries extends v.ObjectEntries>(
  entries: Entries,
): v.GenericSchema<unknown, v.InferOutput<v.ObjectSchema<Entries, undefined>>> {
  const schema = v.object(entries);
  return v.fallback(schema, () => v.parse(schema, {}));
}

export function reader<Entries extends v.ObjectEntries>(
  entries: Entries,
): (data: unknown) => v.InferOutput<v.ObjectSchema<Entries, undefined>> {
  const schema = shape(entries);
  return data => v.parse(schema, data);
}

/** Model APIs wrap their message in JSON, which agents pass on as text. */
export function unwrapError(message: string): string {
  // On megabytes of text, the pattern would overflow the stack.
  return /"message"\s*:\s*"((?:[^"\\]|\\.)+)"/.exec(message.slice(0, 65_536))?.[1] ?? message;
}
