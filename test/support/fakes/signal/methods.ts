// signal-cli's JSON-RPC methods on an account. The real one ignores a parameter that it does not know, so a misspelt
// one would go unnoticed there. Here it is refused.
import { basename } from 'node:path';
import * as z from 'zod/v4';
import { fingerprintOf, numberOf, safetyNumberOf, type World } from './world.ts';

/** The apps show no more of a long text than this. */
const MAX_TEXT_BYTES = 64 * 1024;
const MAX_FILE_BYTES = 100 * 2 ** 20;

/** An error response. -1 is the user's mistake, -3 an I/O error, -4 an untrusted key and -5 a rate limit. */
export class Refusal extends Error {
  constructor(
    readonly code: number,
    message: string,
    readonly response?: object,
  ) {
    super(message);
  }
}

/** One request, as a fault sees it. */
export interface Call {
  method: string;
  params: Record<string, unknown>;
  /** When it arrived, on the clock of `now()`. */
  t: number;
  /** The content of each attached file that the process could read, in base64. */
  files: Record<string, string | undefined>;
  /** Set by a fault: every recipient gets this result, and nothing is shown. */
  failure?: { type: 'NETWORK_FAILURE' | 'RATE_LIMIT_FAILURE'; retryAfterSeconds?: number; token?: string };
  /** Set by a fault: the recipient's key is looked at only after this, as after a long upload. */
  startAfter?: Promise<unknown>;
  /** Set by a fault: delays the response, until this many milliseconds have passed or this promise has resolved. */
  holdMs?: number;
  holdUntil?: Promise<unknown>;
  /** Set by a fault: the message is shown, but the server's answer is lost, so it is reported as a network failure. */
  loseAnswer?: boolean;
  error?: string;
}

const Destination = { recipient: z.array(z.uuid()).length(1).optional(), groupId: z.base64().optional() };
const Send = z.strictObject({
  ...Destination,
  message: z.string().default(''),
  textStyle: z.array(z.string()).default([]),
  attachments: z.array(z.string()).default([]),
  voiceNote: z.boolean().default(false),
  notifySelf: z.boolean().optional(),
  editTimestamp: z.int().optional(),
});
const Trust = z.strictObject({
  recipient: z.uuid(),
  trustAllKnownKeys: z.boolean().optional(),
  verifiedSafetyNumber: z.string().optional(),
});

export function parseParams<Schema extends z.ZodType>(schema: Schema, { params }: Call) {
  const parsed = schema.safeParse(params);
  if (!parsed.success) throw new Refusal(-32600, z.prettifyError(parsed.error));
  return parsed.data;
}

function readStyle(range: string, message: string) {
  const [, start, length, style] = /^(\d+):(\d+):(BOLD|ITALIC|SPOILER|STRIKETHROUGH|MONOSPACE)$/.exec(range) ?? [];
  if (!style) throw new Refusal(-1, `Invalid textStyle syntax (${range}) expected 'start:length:STYLE'`);
  const text = message.slice(Number(start), Number(start) + Number(length));
  // signal-cli would send this, and the apps would drop the whole message.
  if (!text || text.length !== Number(length) || /\p{Cs}/u.test(text))
    throw new Refusal(-1, `The range ${range} does not fit the text`);
  return { style, text };
}

export function createMethods(world: World, onTrust: () => void) {
  function recipientsOf({ recipient, groupId }: { recipient?: string[]; groupId?: string }) {
    if (recipient && !groupId) return { to: recipient[0], people: recipient };
    if (!groupId || recipient) throw new Refusal(-1, 'No recipients given');
    const group = world.groups.get(groupId);
    if (!group) throw new Refusal(-1, `Group not found: ${groupId}`);
    if (!group.members.includes(world.account))
      throw new Refusal(-1, `User is not a member in group: ${group.name} (${groupId})`);
    return { to: groupId, people: [...new Set(group.members)].filter((uuid) => uuid !== world.account) };
  }

  function outcomeFor(uuid: string, { failure }: Call) {
    if (failure) return failure;
    if (world.unregistered.has(uuid)) return { type: 'UNREGISTERED_FAILURE' };
    return { type: world.learnKey(uuid).trustLevel === 'UNTRUSTED' ? 'IDENTITY_FAILURE' : 'SUCCESS' };
  }

  /** A send is an error only if it reaches nobody. */
  function deliver(call: Call, params: Parameters<typeof recipientsOf>[0], show: (to: string, at: number) => void) {
    const { to, people } = recipientsOf(params);
    const timestamp = world.timestamp();
    const outcomes = people.map((uuid) => ({
      recipientAddress: { uuid, number: numberOf(uuid), username: null },
      groupId: params.groupId,
      ...outcomeFor(uuid, call),
    }));
    if (outcomes.some(({ type }) => type === 'SUCCESS')) show(to, timestamp);
    const results = outcomes.map((outcome) => (call.loseAnswer ? { ...outcome, type: 'NETWORK_FAILURE' } : outcome));
    const response = { timestamp, results };
    const areAll = (type: string) => results.every((result) => result.type === type);
    if (results.some(({ type }) => type === 'SUCCESS')) return response;
    if (areAll('IDENTITY_FAILURE'))
      throw new Refusal(-4, 'Failed to send message due to untrusted identities', response);
    if (areAll('RATE_LIMIT_FAILURE')) throw new Refusal(-5, 'Failed to send message due to rate limiting', response);
    throw new Refusal(-1, 'Failed to send message', response);
  }

  function readFile(call: Call, path: string, voice: boolean) {
    const refuse = (why: string) =>
      new Refusal(-32603, `Failed to send message: ${path}: ${why} (AttachmentInvalidException)`);
    if (call.failure?.type === 'NETWORK_FAILURE') throw refuse('java.net.UnknownHostException: cdn3.signal.org');
    const content = call.files[path];
    if (content === undefined) throw refuse('No such file or directory');
    const bytes = Buffer.from(content, 'base64');
    if (bytes.length > MAX_FILE_BYTES) throw refuse('Attachment too large');
    return { name: basename(path), bytes, voice };
  }

  return {
    send(call: Call) {
      const params = parseParams(Send, call);
      const { message, textStyle, attachments, voiceNote, notifySelf, editTimestamp } = params;
      if (!message && !attachments.length)
        throw new Refusal(
          -1,
          'Sending empty message is not allowed, either a message, attachment or sticker must be given.',
        );
      if (Buffer.byteLength(message) > MAX_TEXT_BYTES || /\p{Cs}/u.test(message))
        throw new Refusal(-1, 'The apps cannot show this text');
      const styles = textStyle.map((range) => readStyle(range, message));
      const [file] = attachments.map((path) => readFile(call, path, voiceNote));
      return deliver(call, params, (to, at) => {
        if (editTimestamp) world.edit(editTimestamp, { to, text: message, styles }, at);
        else world.show({ to, text: file ? `${file.bytes}` : message, styles, file, notifySelf }, at);
      });
    },
    sendTyping: (call: Call) => deliver(call, parseParams(z.strictObject(Destination), call), () => {}),
    remoteDelete(call: Call) {
      const params = parseParams(z.strictObject({ ...Destination, targetTimestamp: z.int() }), call);
      return deliver(call, params, (to) => world.remove(params.targetTimestamp, to));
    },
    listIdentities(call: Call) {
      const { number } = parseParams(z.strictObject({ number: z.uuid().optional() }), call);
      return [...world.knownKeys]
        .filter(([uuid]) => !number || uuid === number)
        .map(([uuid, { key, trustLevel, addedTimestamp }]) => ({
          number: numberOf(uuid),
          uuid,
          fingerprint: fingerprintOf(uuid, key),
          safetyNumber: safetyNumberOf(uuid, key),
          scannableSafetyNumber: btoa(safetyNumberOf(uuid, key)),
          trustLevel,
          addedTimestamp,
        }));
    },
    trust(call: Call) {
      const { recipient, trustAllKnownKeys, verifiedSafetyNumber } = parseParams(Trust, call);
      const known = world.knownKeys.get(recipient);
      const digitsOf = (safetyNumber?: string) => safetyNumber?.replaceAll(' ', '');
      const isRight = known && digitsOf(verifiedSafetyNumber) === digitsOf(safetyNumberOf(recipient, known.key));
      if (!known || !(trustAllKnownKeys || isRight))
        throw new Refusal(-1, 'Failed to set the trust for this number, make sure the number is correct.');
      known.trustLevel = trustAllKnownKeys ? 'TRUSTED_UNVERIFIED' : 'TRUSTED_VERIFIED';
      onTrust();
      return {};
    },
  };
}
