// Checks a URL that a command or a tool fetches, and asks for a grant on its host.
import { isIP } from 'node:net';
import { type Findings, throwDanger } from './findings.ts';

/**
 * Matches only URLs whose host is unambiguous. Parsers disagree on user names, backslashes and escapes before the path,
 * and curl expands `{}` and `[]`.
 */
const PLAIN_URL = /^https?:\/\/([a-z\d][a-z\d.-]*)(?::\d+)?(?:[/?#][^\s\\{}[\]]*)?$/i;
/** The hosts of cloud metadata services, which hand out the machine's credentials. */
export const METADATA_HOST =
  /^(?:169\.254\.\d+\.\d+|100\.100\.100\.200|fd00:ec2::254|metadata(?:\.google\.internal|\.goog)?)$/;
/** Matches names that only this machine or its local network resolves. */
export const LOCAL_HOST_NAME = /^[^.]*$|\.(?:localhost|local|internal|lan|home\.arpa)$/;

/** Requires a grant on the URL's host. Returns false instead if the host cannot be determined for certain. */
export function checkUrl(findings: Findings, url: string) {
  const [, writtenHost] = PLAIN_URL.exec(url) ?? [];
  if (!writtenHost || !URL.canParse(url)) return false;
  const host = new URL(url).hostname.replace(/\.$/, '');
  if (METADATA_HOST.test(host)) throwDanger('credentialFile', host);
  // Reject a host that the URL parser rewrote, since it may be a disguised address: `0x7f.1` is `127.0.0.1`.
  if (writtenHost.toLowerCase() !== host) return false;
  // A local name or an IP address may belong to another machine tomorrow, so no lasting grant covers it.
  const allowsLastingGrant = !isIP(host) && !LOCAL_HOST_NAME.test(host);
  // The card quotes the host in its original case, since the scrubber would not recognise a lower-cased secret.
  findings.requireGrant('host', host, allowsLastingGrant, writtenHost);
  return true;
}
