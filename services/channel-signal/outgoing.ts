// Sends, edits and deletes messages, and turns signal-cli's errors into the kit's failures.
import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { messageOf } from '../../shared/base/errors.ts';
import type { Envelope, OutgoingFile, Part } from '../../shared/channel-kit/channel.ts';
import { ChannelError } from '../../shared/channel-kit/failure.ts';
import type { Log } from '../../shared/runtime/log.ts';
import type { Address } from '../../shared/wire/channel.ts';
import type { Account } from './account.ts';
import type { SignalCli } from './client/client.ts';
import { type Destination, type Outgoing, RpcError, type SendResult } from './client/protocol.ts';
import type { Connection } from './connection.ts';
import { failureOfError, failureOfResults, problemOfResults } from './failures.ts';
import { format } from './format.ts';
import type { KeyWatch } from './keys.ts';
import { editRequestId, postRequestId, type SentMessages } from './sent.ts';
import type { SignalTexts } from './texts.ts';

/** The apps drop a later or an eleventh edit without telling anyone. */
const EDITABLE_MS = 24 * 3_600_000;
const MAX_EDITS = 10;
const UPLOAD_TIMEOUT_MS = 20 * 60_000;
const MAX_FILE_NAME_CHARS = 60;
const VOICE_TYPE = /^audio\/(aac|ogg|opus)\b/;

interface OutgoingParts {
  account: Account;
  stateFolder: string;
  connection: Connection;
  sent: SentMessages;
  keys: KeyWatch;
  texts: SignalTexts;
  log: Log;
}

const destinationOf = ({ chat }: Address): Destination => (chat.room ? { groupId: chat.id } : { recipient: [chat.id] });

/** signal-cli names an attachment after its file. The end of a long name is kept, since the extension is there. */
const safeFileName = (name: string) =>
  [...name.replace(/[/\\\p{Cc}\p{Cs}]/gu, '_')].slice(-MAX_FILE_NAME_CHARS).join('').replace(/^\.*$/, 'file');

export function createOutgoing({ account, stateFolder, connection, sent, keys, texts, log }: OutgoingParts) {
  const uploadsFolder = join(stateFolder, 'uploads');
  rmSync(uploadsFolder, { recursive: true, force: true });
  const isNoteToSelf = ({ chat }: Address) => chat.id === account.uuid;

  /** Makes a call that writes to a chat, and resolves to its timestamp if it reached anyone. */
  async function deliver(to: Address, request: (cli: SignalCli) => Promise<SendResult>) {
    const cli = await connection.current();
    const call = request(cli);
    keys.noteSend(to.chat.id, call);
    const { timestamp, results } = await call.catch((error) => {
      const response = error instanceof RpcError ? error.failure.data?.response : undefined;
      if (!response?.results.length) throw failureOfError(error, texts);
      return response;
    });
    const failure = failureOfResults(results, texts);
    connection.noteSend(failure && problemOfResults(results, texts));
    const peopleWithNewKey = results
      .flatMap(({ type, recipientAddress: { uuid } }) => (type === 'IDENTITY_FAILURE' && uuid ? uuid : []))
      .filter(keys.isWatched);
    const keyChecks = Promise.all(peopleWithNewKey.map((uuid) => keys.check(cli, uuid)));
    if (!failure) {
      keyChecks.catch((error) => log.warn('keys not checked', { error }));
      return timestamp;
    }
    await keyChecks.catch((error) => {
      throw new ChannelError({ kind: 'unreachable' }, messageOf(error));
    });
    // Another try would go to the new key. The gateway keeps the message until that key has been confirmed.
    throw peopleWithNewKey.length ? new ChannelError({ kind: 'held' }, 'the safety number has changed') : failure;
  }

  async function send({ to, kind, key }: Envelope, outgoing: Outgoing, timeoutMs?: number) {
    // A start records the results that the last process left unread.
    await connection.current();
    const earlierId = sent.idOf(key);
    if (earlierId) return earlierId;
    const notifySelf = (isNoteToSelf(to) && kind !== 'preview') || undefined;
    const params = { ...destinationOf(to), ...outgoing, notifySelf };
    return `${await deliver(to, (cli) => cli.call('send', params, { id: postRequestId(key), timeoutMs }))}`;
  }

  return {
    post: (part: Part) => send(part, format(part)),
    /** The file goes by its path, because signal-cli takes no request with more than 20 MB in one value. */
    async upload({ name, mime, bytes }: OutgoingFile, envelope: Envelope) {
      const folder = join(uploadsFolder, envelope.key);
      const path = join(folder, safeFileName(name));
      try {
        // Nothing is awaited, so that no new key can be trusted between the kit's call and the send.
        mkdirSync(folder, { recursive: true, mode: 0o700 });
        writeFileSync(path, bytes, { mode: 0o600 });
        const outgoing = { attachments: [path], voiceNote: VOICE_TYPE.test(mime) || undefined };
        return await send(envelope, outgoing, UPLOAD_TIMEOUT_MS);
      } finally {
        await rm(folder, { recursive: true, force: true });
      }
    },
    async edit(messageId: string, part: Part) {
      await connection.current();
      const revisions = sent.revisionsOf(messageId);
      if (revisions.length > MAX_EDITS || Date.now() - Number(messageId) > EDITABLE_MS)
        throw new ChannelError({ kind: 'message-gone' }, 'it can no longer be edited');
      const params = { ...destinationOf(part.to), ...format(part), editTimestamp: revisions.at(-1) };
      await deliver(part.to, (cli) => cli.call('send', params, { id: editRequestId(messageId, part.key) }));
    },
    async remove(to: Address, messageId: string) {
      const targetTimestamp = () => sent.revisionsOf(messageId).at(-1) ?? Number(messageId);
      await deliver(to, (cli) =>
        cli.call('remoteDelete', { ...destinationOf(to), targetTimestamp: targetTimestamp() }),
      );
      sent.forget(messageId);
    },
    async showTyping(to: Address) {
      if (!isNoteToSelf(to)) await deliver(to, (cli) => cli.call('sendTyping', destinationOf(to)));
    },
  };
}
