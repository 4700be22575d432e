/** Keeps one value for each `owner` while that lives, and computes it again when any of `inputs` changes. */
export function createCache<Value>(): (owner: object, inputs: unknown[], compute: () => Value) => Value {
  const entries = new WeakMap<object, {inputs: unknown[]; value: Value}>();
  return (owner, inputs, compute) => {
    const known = entries.get(owner);
    if (known?.inputs.every((input, index) => input === inputs[index])) return known.value;
    const value = compute();
    entries.set(owner, {inputs, value});
    return value;
  };
}
