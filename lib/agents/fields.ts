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

/** Several readers run for every event, and most have only such fields, which are much cheaper to read directly. */
const plainReaders = new Map<unknown, (value: unknown) => unknown>([
  [text, value => (typeof value === 'string' ? value : '')],
  [flag, value => value === true],
  [anything, value => value],
]);

export function reader<Entries extends v.ObjectEntries>(
  entries: Entries,
): (data: unknown) => v.InferOutput<v.ObjectSchema<Entries, undefined>> {
  const schema = shape(entries);
  const fields = Object.entries(entries);
  if (!fields.every(([, field]) => plainReaders.has(field))) return data => v.parse(schema, data);
  const readers = fields.map(([name, field]) => ({name, read: plainReaders.get(field)}));
  return data => {
    const given = (typeof data === 'object' && data !== null ? data : {}) as Record<string, unknown>;
    const found: Record<string, unknown> = {};
    for (const {name, read} of readers) {
      const value = read?.(given[name]);
      if (value !== undefined) found[name] = value;
    }
    return found as v.InferOutput<v.ObjectSchema<Entries, undefined>>;
  };
}

/** Model APIs wrap their message in JSON, which agents pass on as text. */
export function unwrapError(message: string): string {
  // On megabytes of text, the pattern would overflow the stack.
  return /"message"\s*:\s*"((?:[^"\\]|\\.)+)"/.exec(message.slice(0, 65_536))?.[1] ?? message;
}
