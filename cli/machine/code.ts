// A join code, and what the two machines say to each other when it is redeemed.
import { deflateRawSync, inflateRawSync } from 'node:zlib';
import * as z from 'zod/v4';
import { sha256 } from '../../shared/base/ids.ts';
import { shellQuote } from '../../shared/cli-kit/hint.ts';
import { GeneralSettings, MachineName } from '../../shared/config/schema.ts';
import { Enrolment } from '../../shared/wire/enrolment.ts';

export const CODE_MINUTES = 15;
const MAX_CODE_BYTES = 16_384;
const JOIN_ID_CHARS = 12;

/** A control character could end the line in authorized_keys. */
const AbsolutePath = z.string().regex(/^\/\P{Cc}*$/u);

/** Where the gateway's Caraka is: its home, its Node and its script. A non-interactive ssh has only a bare PATH. */
export const Installation = z.tuple([AbsolutePath, AbsolutePath, AbsolutePath]);
export type Installation = z.infer<typeof Installation>;

const JoinCode = z
  .tuple([MachineName, z.string(), Installation])
  .transform(([machine, secret, installation]) => ({ machine, secret, installation }));
export type JoinCode = z.infer<typeof JoinCode>;

export const encodeJoinCode = ({ machine, secret, installation }: JoinCode) =>
  deflateRawSync(JSON.stringify([machine, secret, installation])).toString('base64url');

/** Returns undefined if the text is not a whole code. */
export function decodeJoinCode(text: string) {
  try {
    const json = inflateRawSync(Buffer.from(text, 'base64url'), { maxOutputLength: MAX_CODE_BYTES });
    return JoinCode.parse(JSON.parse(json.toString()));
  } catch {
    return undefined;
  }
}

/** The shell command that runs `caraka machine WORDS` on the gateway's machine. */
export const machineCommand = ([home, node, script]: Installation, ...words: string[]) =>
  ['env', `CARAKA_HOME=${home}`, node, script, 'machine', ...words].map(shellQuote).join(' ');

/** Tells one join from a later one under the same name, so that an old key's line stays dead. It is no secret. */
export const joinIdOf = (secret: string) => sha256(`id ${secret}`).slice(0, JOIN_ID_CHARS);

export const relayCommandOf = ({ machine, secret, installation }: JoinCode) =>
  machineCommand(installation, 'relay', machine, joinIdOf(secret));

/** The line of authorized_keys with which this key can start the relay, and do nothing else. */
export const authorizedKeysLine = (code: JoinCode, publicKey: string) =>
  `restrict,command="${relayCommandOf(code).replaceAll('"', '\\"')}" ${publicKey} caraka-${code.machine}`;

/** What `caraka join` writes to the standard input of `caraka machine redeem`. */
export const RedeemRequest = z.object({
  secret: z.string(),
  publicKey: z
    .string()
    .regex(/^ssh-ed25519 [A-Za-z0-9+/]{68}$/)
    .optional(),
  /** Whether the user has agreed that the key's line is added to authorized_keys. */
  authorize: z.boolean(),
});
export type RedeemRequest = z.infer<typeof RedeemRequest>;

export const RedeemReply = z.union([
  z.object({ refused: z.enum(['unknown', 'expired']) }),
  z.object({ enrolment: Enrolment, language: GeneralSettings.shape.language, authorizeError: z.string().optional() }),
]);
export type RedeemReply = z.infer<typeof RedeemReply>;

/** Marks the reply, since the far end's shell may print text of its own. */
export const REPLY_PREFIX = 'caraka-reply ';
