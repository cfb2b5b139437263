import type { Language } from '../base/catalogue.ts';
import type { GatewayAddress } from '../config/schema.ts';
import { RELAY_EXIT, type SshEnd } from './ssh.ts';
import { sshTexts } from './texts.ts';

const SHOWN_LINES = 2;
const MAX_SHOWN_CHARS = 400;
/** ssh exits with this code if it fails itself, and otherwise with the code of the far end's command. */
export const EXIT_SSH_FAILED = 255;

const LOGIN_REFUSED = /Permission denied|Too many authentication failures/;

/** Whether the gateway's machine was reached and did not let this one in, which only a person can put right. */
export const wasTurnedAway = ({ code, stderr }: SshEnd) =>
  code === RELAY_EXIT.notEnrolled ||
  code === RELAY_EXIT.otherKey ||
  (code === EXIT_SSH_FAILED && LOGIN_REFUSED.test(stderr));

/** Says in plain text why the relay could not be reached, and what to do. */
export function describeSshEnd({ code, stderr }: SshEnd, { ssh: host, machine }: GatewayAddress, language: Language) {
  const texts = sshTexts[language];
  // Without backticks and quotes, no part of the far end's text is taken for a command that Caraka suggests.
  const said = stderr
    .trim()
    .split(/\s*[\r\n]\s*/)
    .slice(-SHOWN_LINES)
    .join(' ')
    .replace(/[`"]/g, "'")
    .slice(-MAX_SHOWN_CHARS);
  const withCause = (advice: string) => (said ? `${texts.sshSaid(said)} ${advice}` : advice);

  if (code === 'ENOENT') return texts.noSsh;
  if (code === RELAY_EXIT.gatewayDown) return texts.gatewayDown(host);
  if (code === RELAY_EXIT.notEnrolled) return texts.refusals['not-enrolled'](host, machine);
  if (code === RELAY_EXIT.otherKey) return texts.keyRefused(host);
  if (code === 0 || typeof code === 'string') return texts.lost(host);
  if (code !== EXIT_SSH_FAILED) return withCause(texts.relayFailed(host, machine));
  if (LOGIN_REFUSED.test(stderr)) return withCause(texts.loginRefused(host));
  if (/Host key verification failed/.test(stderr)) return withCause(texts.unknownHost(host));
  return withCause(texts.unreachable(host));
}
