// Files travel between services as paths in the spool. The gateway clears it of old ones.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Home } from './home.ts';
import { newId } from './ids.ts';
import { INLINE_CHARS, type LongText } from './wire/values.ts';

export const newSpoolPath = (home: Home) => join(home.spool, newId());

export function writeToSpool(home: Home, content: string | Uint8Array) {
  const path = newSpoolPath(home);
  writeFileSync(path, content, { mode: 0o600 });
  return path;
}

export function toLongText(home: Home, text: string): LongText {
  if (text.length <= INLINE_CHARS) return { text };
  return { text: text.slice(0, INLINE_CHARS).replace(/[\ud800-\udbff]$/, ''), whole: writeToSpool(home, text) };
}
