const cachedMs = 30_000;

/** Caches a look-up on disk that every snapshot needs for every row. The whole cache expires every 30 seconds. */
export function cacheByFolder<Value>(read: (folder: string) => Value): (folder: string) => Value {
  const cache = new Map<string, {value: Value}>();
  let clearedAt = 0;
  return folder => {
    if (Math.abs(Date.now() - clearedAt) > cachedMs) {
      cache.clear();
      clearedAt = Date.now();
    }
    const cached = cache.get(folder) ?? {value: read(folder)};
    cache.set(folder, cached);
    return cached.value;
  };
}
