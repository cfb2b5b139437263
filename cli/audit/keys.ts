import { SetupError } from '../../shared/base/errors.ts';
import { readText } from '../../shared/base/files.ts';
import { expandTilde } from '../../shared/base/home.ts';
import type { Context } from '../../shared/cli-kit/verb.ts';
import { deriveKey, keyFile, readKey } from '../../shared/secrets/secrets.ts';
import { auditTexts } from './texts.ts';

/** Derives the key that signs audit rows from the text of an approval.key. */
export const deriveAuditKey = (keyText: string) => deriveKey(Buffer.from(keyText.trim()), 'audit');

/**
 * Reads the keys that verify the audit log: the current key first, then one from each of `oldKeyFiles`. Throws if a key
 * file is missing.
 */
export function readChainKeys({ home, language }: Context, oldKeyFiles: string[] = []) {
  const files = [
    { path: keyFile(home), text: readKey(home) },
    ...oldKeyFiles.map(expandTilde).map((path) => ({ path, text: readText(path) })),
  ];
  return files.map(({ path, text: keyText }) => {
    if (keyText === undefined) throw new SetupError(auditTexts[language].noKey(path));
    return deriveAuditKey(keyText);
  });
}
