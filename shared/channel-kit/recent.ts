const MAX_MAP_ENTRIES = 200;

/** Sets a key, and evicts the oldest entries once the map is over its size limit. */
export function setAndEvictOldest<Value>(map: Map<string, Value>, key: string, value: Value) {
  map.set(key, value);
  for (const oldestKey of map.keys()) {
    if (map.size <= MAX_MAP_ENTRIES) break;
    map.delete(oldestKey);
  }
}
