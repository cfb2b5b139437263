// Checks a URL that a command or a tool fetches, and asks for a grant on its host.
import { isIP } from 'node:net';
import { type Findings, throwDanger } from './findings.ts';

/** URL parsers disagree on user names, backslashes and escapes before the path, and curl expands `{}` and `[]`. */
const PLAIN_URL = /^https?:\/\/([a-z\d][a-z\d.-]*)(?::\d+)?(?:[/?#][^\s\\{}[\]]*)?$/i;
/** The addresses at which cloud machines hand out their credentials. */
const METADATA_HOST = /^(?:169\.254\.\d+\.\d+|100\.100\.100\.200|metadata(?:\.google\.internal|\.goog)?)$/;
const LOCAL_NAME = /^[^.]*$|\.(?:localhost|local|internal)$/;

/** Returns whether the URL's host is certain. */
export function checkUrl(findings: Findings, url: string) {
  const [, writtenHost] = PLAIN_URL.exec(url) ?? [];
  if (!writtenHost || !URL.canParse(url)) return false;
  const host = new URL(url).hostname.replace(/\.$/, '');
  if (METADATA_HOST.test(host)) throwDanger('credentialFile', host);
  // An address can be disguised, as in `0x7f.1`.
  if (writtenHost.toLowerCase() !== host) return false;
  // What answers at a local name or a bare address changes from day to day, so no lasting grant covers one.
  const mayLast = !isIP(host) && !LOCAL_NAME.test(host);
  // The reason has the host as written, since the scrubber would not recognise a secret in lower case.
  findings.requireGrant('host', host, mayLast, writtenHost);
  return true;
}
