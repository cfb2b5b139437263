import { SetupError } from '../../shared/base/errors.ts';
import { readText } from '../../shared/base/files.ts';
import { expandTilde } from '../../shared/base/home.ts';
import { deriveKey, keyFile, readKey } from '../../shared/secrets/secrets.ts';
import { auditTexts } from './texts.ts';
import type { Context } from '../../shared/cli-kit/verb.ts';

/** The chain's key, from the text of an approval.key. */
export const chainKey = (text: string) => deriveKey(Buffer.from(text.trim()), 'audit');

/** The present key and the earlier ones in these files. A missing key is never made: a new one would prove nothing. */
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
