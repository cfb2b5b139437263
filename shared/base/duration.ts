const MINUTES_PER_UNIT: [RegExp, number][] = [
  [/^(h|hrs?|hours?|j|jam)$/, 60],
  [/^(m|mins?|minutes?|mnt|menit)$/, 1],
  [/^(s|secs?|seconds?|dtk|detik)$/, 1 / 60],
];

/** Parses a duration such as 30m, 1h30m, 90s or "45 min". Returns undefined for zero, or for a number with no unit. */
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
