// Pairing proves that the person at this terminal holds a chat account: a one-use code goes out, and comes back from it.
import { randomBytes } from 'node:crypto';
import { renderUnicodeCompact } from 'uqr';
import { initTexts } from './init-texts.ts';
import { inert } from './output.ts';
import { Refusal } from './verb.ts';
import type { Setup } from './step.ts';

const PAIRING_MINUTES = 10;

export interface Person {
  id: string;
  name: string;
}

interface Pairing {
  /** Shows how to send the code back. */
  invite(code: string): void;
  /** Stays on the last line while it waits, where a small terminal still shows it. */
  hint: string;
  /** Resolves with whoever sent it, once their message can no longer be taken for a task. */
  listen(code: string, signal: AbortSignal): Promise<Person>;
}

/** Light on dark whatever the terminal's theme, since not every camera reads an inverted code. */
export function qrCode(text: string) {
  const rows = renderUnicodeCompact(text, { border: 2 }).split('\n');
  return rows.map((row) => (process.stdout.hasColors?.() ? `\x1b[97;40m${row}\x1b[0m` : row)).join('\n');
}

export async function pair({ language, dialog }: Setup, { invite, hint, listen }: Pairing) {
  const t = initTexts[language].pairing;
  for (;;) {
    const code = randomBytes(10).toString('hex');
    invite(code);
    const expiry = AbortSignal.timeout(PAIRING_MINUTES * 60_000);
    const person = await dialog
      .wait(hint, (cancel) => listen(code, AbortSignal.any([cancel, expiry])))
      .catch((error) => Promise.reject(expiry.aborted ? new Refusal(t.expired(PAIRING_MINUTES)) : error));
    // Not yes by default: an Enter pressed while waiting must not hand over the machine.
    if (await dialog.confirm(t.confirm(inert(person.name), person.id), { initial: false })) return person;
    dialog.warn(t.declined);
  }
}
