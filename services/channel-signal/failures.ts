// What each way in which signal-cli fails to send means for the kit.
import { messageOf } from '../../shared/base/errors.ts';
import { ChannelError, SERVER_ERROR_FAILURE } from '../../shared/channel-kit/failure.ts';
import { RpcError, type SendResult } from './client/protocol.ts';
import type { SignalTexts } from './texts.ts';

const IO_ERROR = -3;
const RATE_LIMIT_ERROR = -5;
/** The code of any exception that signal-cli did not expect, which includes an upload that the network broke. */
const INTERNAL_ERROR = -32603;
/** Signal does not always say how long to wait. */
const DEFAULT_RETRY_SECONDS = 60;

const rateLimited = (seconds: number, message: string) =>
  new ChannelError(
    { kind: 'rate-limited', retryAfterMs: (seconds > 0 ? seconds : DEFAULT_RETRY_SECONDS) * 1000 },
    message,
  );

/** Undefined if anyone got the message. A repeat would reach those members of a group twice. */
export function failureOfResults(results: SendResult['results'], texts: SignalTexts) {
  const find = (wanted: (typeof results)[number]['type']) => results.find(({ type }) => type === wanted);
  if (!results[0] || find('SUCCESS')) return undefined;
  const limit = find('RATE_LIMIT_FAILURE');
  if (limit) return rateLimited(limit.retryAfterSeconds ?? 0, limit.type);
  if (find('NETWORK_FAILURE')) return new ChannelError({ kind: 'unreachable' }, 'NETWORK_FAILURE');
  const text = find('UNREGISTERED_FAILURE') && texts.notRegistered;
  return new ChannelError({ kind: 'refused', text }, results[0].type);
}

/** What `caraka status` should say after a send that reached nobody, if the cause is not that one chat's. */
export function problemOfResults(results: SendResult['results'], texts: SignalTexts) {
  if (results.some(({ token }) => token)) return texts.captcha;
  return results.some(({ type }) => type === 'NETWORK_FAILURE') ? texts.offline : undefined;
}

/** For a call that has no result for any recipient. */
export function failureOfError(error: unknown, texts: SignalTexts) {
  const message = messageOf(error);
  if (!(error instanceof RpcError)) return new ChannelError({ kind: 'unreachable' }, message);
  const { code } = error.failure;
  if (code === RATE_LIMIT_ERROR) return rateLimited(0, message);
  if (/too large|size exceeds/i.test(message)) return new ChannelError({ kind: 'too-large' }, message);
  if (code === IO_ERROR || code === INTERNAL_ERROR) return new ChannelError(SERVER_ERROR_FAILURE, message);
  const isOutsideGroup = /Group not found|not a member in group|not allowed to send message to group/.test(message);
  return new ChannelError({ kind: 'refused', text: isOutsideGroup ? texts.notInGroup : undefined }, message);
}
