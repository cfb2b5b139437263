const MINUTES_PER_UNIT: [RegExp, number][] = [
  [/^(h|hrs?|hours?|j|jam)$/, 60],
  [/^(m|mins?|minutes?|mnt|menit)$/, 1],
  [/^(s|secs?|seconds?|dtk|detik)$/, 1 / 60],
];

/** Parses a duration such as 30m, 1h30m, 90s or "45 min". Returns undefined for zero, or for a number with no unit. */
export function parseMinutes(text: string): number | undefined {
  const amountAndUnitPattern = /(\d+(?:[.,]\d+)?)\s*([a-z]+)\s*/gy;
  const normalizedText = text.trim().toLowerCase();
  let minutes = 0;
  let parsedChars = 0;
  for (const [matchedText, amount = '', unit = ''] of normalizedText.matchAll(amountAndUnitPattern)) {
    minutes +=
      Number(amount.replace(',', '.')) * (MINUTES_PER_UNIT.find(([unitPattern]) => unitPattern.test(unit))?.[1] ?? NaN);
    parsedChars += matchedText.length;
  }
  return parsedChars === normalizedText.length && minutes > 0 && Number.isFinite(minutes) ? minutes : undefined;
}
