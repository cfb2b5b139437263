import { SetupError } from '../../shared/base/errors.ts';
import { readText } from '../../shared/base/files.ts';
import { expandTilde } from '../../shared/base/home.ts';
import type { Context } from '../../shared/cli-kit/verb.ts';
import { deriveKey, keyFile, readKey } from '../../shared/secrets/secrets.ts';
import { auditTexts } from './texts.ts';

/** Derives the key that signs audit rows from the text of an approval.key. */
export const chainKey = (text: string) => deriveKey(Buffer.from(text.trim()), 'audit');

/** The current key, then the keys in the `earlier` files. A missing key is an error, since a new one could verify nothing. */
export function readChainKeys({ home, language }: Context, earlier: string[] = []) {
  const files = [
    { path: keyFile(home), text: readKey(home) },
    ...earlier.map(expandTilde).map((path) => ({ path, text: readText(path) })),
  ];
  return files.map(({ path, text }) => {
    if (text === undefined) throw new SetupError(auditTexts[language].noKey(path));
    return chainKey(text);
  });
}
