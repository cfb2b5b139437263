// Pairing proves that the person at this terminal owns a chat account: they send a one-time code from that account.
import { randomBytes } from 'node:crypto';
import { renderUnicodeCompact } from 'uqr';
import { initTexts } from './init-texts.ts';
import { escapeControls } from './output.ts';
import type { Setup } from './step.ts';
import { Refusal } from './verb.ts';

const PAIRING_TIMEOUT_MINUTES = 10;

export interface Person {
  id: string;
  name: string;
}

interface PairingMethod {
  /** Tells the user how to send the pairing code to the bot. */
  invite(code: string): void;
  /** The spinner's label. It stays on the last line, so it is visible even in a small terminal. */
  hint: string;
  /** How many characters the code has. The default is 20. */
  codeLength?: number;
  /**
   * Waits for a message with the code and returns its sender. It must consume that message first, or the bridge would
   * later receive it as a task.
   */
  listen(code: string, signal: AbortSignal): Promise<Person>;
}

/** Draws a QR code in fixed colours whatever the terminal's theme, since not every camera reads an inverted code. */
export function qrCode(text: string) {
  const rows = renderUnicodeCompact(text, { border: 2 }).split('\n');
  return rows.map((row) => (process.stdout.hasColors?.() ? `\x1b[97;40m${row}\x1b[0m` : row)).join('\n');
}

/** Shows a one-time code, and resolves to the person who sends it to the bot once the user confirms who that is. */
export async function pair({ language, dialog }: Setup, { invite, hint, codeLength = 20, listen }: PairingMethod) {
  const texts = initTexts[language].pairing;
  for (;;) {
    const code = randomBytes(codeLength / 2).toString('hex');
    invite(code);
    const expirySignal = AbortSignal.timeout(PAIRING_TIMEOUT_MINUTES * 60_000);
    const person = await dialog
      .wait(hint, (cancelSignal) => listen(code, AbortSignal.any([cancelSignal, expirySignal])))
      .catch((error) =>
        Promise.reject(expirySignal.aborted ? new Refusal(texts.expired(PAIRING_TIMEOUT_MINUTES)) : error),
      );
    // The default is no, so that an Enter pressed while waiting cannot give a stranger access to this machine.
    if (await dialog.confirm(texts.confirm(escapeControls(person.name), person.id), { initial: false })) return person;
    dialog.warn(texts.declined);
  }
}
