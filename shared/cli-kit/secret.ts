import { text } from 'node:stream/consumers';
import { SetupError } from '../base/errors.ts';
import { readText } from '../base/files.ts';
import { expandTilde } from '../base/home.ts';
import type { Secret } from '../config/manifest.ts';
import { pasteMistakeIn } from '../secrets/paste-mistakes.ts';
import { findSecret } from '../secrets/secrets.ts';
import { secretTexts } from '../secrets/texts.ts';
import { initTexts } from './init-texts.ts';
import type { Setup } from './step.ts';

interface Wanted<Proof> {
  secret: Secret;
  /** Where to get one. */
  howTo: string;
  question: string;
  /** A file to read it from, or `-` for standard input. */
  file?: string;
  /** The flag that named it, unless that is `--token-file`. */
  fileFlag?: string;
  /** Asks even though one is saved. */
  fresh?: boolean;
  /** Throws a SetupError if the secret is wrong, and another error if it cannot be checked. */
  verify(secret: string): Promise<Proof>;
}

/** A verified secret from the first of: the given file, its variable, secrets/, and a prompt that shows nothing. */
export async function takeSecret<Proof>({ home, language, dialog }: Setup, wanted: Wanted<Proof>) {
  const t = initTexts[language].secret;
  const { variable } = wanted.secret;
  const override = process.env[variable]?.trim();

  async function accept(secret: string) {
    const mistake = pasteMistakeIn(secret);
    if (mistake) throw new SetupError(secretTexts[language].pasteMistakes[mistake]);
    const proof = await wanted.verify(secret);
    if (override && override !== secret) dialog.warn(t.overridden(variable));
    return { secret, proof };
  }

  if (wanted.file !== undefined) {
    const content = wanted.file === '-' ? await text(process.stdin) : readText(expandTilde(wanted.file));
    // The name is not repeated: it may be the secret itself, given by mistake.
    if (content === undefined) throw new SetupError(t.noFile(wanted.fileFlag ?? '--token-file'));
    return accept(content.trim());
  }
  const existing = wanted.fresh ? undefined : findSecret(home, wanted.secret);
  if (existing) {
    try {
      return await accept(existing.text);
    } catch (error) {
      if (!(error instanceof SetupError)) throw error;
      const refusal = `${existing.source}: ${error.message}`;
      if (!dialog.interactive) throw new SetupError(refusal);
      dialog.warn(refusal);
    }
  }
  if (!dialog.interactive) throw new SetupError(`${wanted.howTo}\n${t.needed(variable)}`);
  dialog.say(wanted.howTo);
  return dialog.ask(wanted.question, accept, { secret: true });
}
