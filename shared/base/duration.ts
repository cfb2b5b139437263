const MINUTES_PER_UNIT: [RegExp, number][] = [
  [/^(h|hrs?|hours?|j|jam)$/, 60],
  [/^(m|mins?|minutes?|mnt|menit)$/, 1],
  [/^(s|secs?|seconds?|dtk|detik)$/, 1 / 60],
];

/** Reads 30m, 1h, 1h30m, 90s or "45 min". A bare number names no unit, so it is refused, as is zero. */
export function parseMinutes(text: string): number | undefined {
  const part = /(\d+(?:[.,]\d+)?)\s*([a-z]+)\s*/gy;
  const typed = text.trim().toLowerCase();
  let minutes = 0;
  let read = 0;
  for (const [whole, amount = '', unit = ''] of typed.matchAll(part)) {
    minutes += Number(amount.replace(',', '.')) * (MINUTES_PER_UNIT.find(([name]) => name.test(unit))?.[1] ?? NaN);
    read += whole.length;
  }
  return read === typed.length && minutes > 0 && Number.isFinite(minutes) ? minutes : undefined;
}
