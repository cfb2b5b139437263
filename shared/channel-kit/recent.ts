const MAX_REMEMBERED = 200;

/** Sets a key, and evicts the oldest entries once the map is over its size limit. */
export function remember<Value>(recent: Map<string, Value>, key: string, value: Value) {
  recent.set(key, value);
  for (const oldest of recent.keys()) {
    if (recent.size <= MAX_REMEMBERED) break;
    recent.delete(oldest);
  }
}
