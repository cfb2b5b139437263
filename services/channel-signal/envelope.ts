// Finds the message in an envelope, and the chat that it belongs to.
import { type Chat, chatWith, type Sender } from '../../shared/wire/channel.ts';
import type { DataMessage, Envelope } from './client/protocol.ts';

export interface Written {
  sender: Sender;
  /** Undefined if the account's owner wrote to another person, which is never Caraka's business. */
  chat?: Chat;
  content: DataMessage;
  /** If this is an edit, the timestamp of the message or of its previous edit. */
  editOf?: number;
  sentAt: number;
}

/** Returns undefined for an envelope with no message, such as a receipt. In Note to Self, the chat is the account's. */
export function readEnvelope(envelope: Envelope, accountUuid: string): Written | undefined {
  const { sourceUuid, sourceName, sourceNumber, syncMessage } = envelope;
  const ownersCopy = sourceUuid === accountUuid ? syncMessage?.sentMessage : undefined;
  const edit = (ownersCopy ?? envelope).editMessage;
  const content = edit?.dataMessage ?? ownersCopy ?? envelope.dataMessage;
  if (!sourceUuid || !content) return undefined;

  function chatOf({ groupInfo }: DataMessage, senderId: string) {
    // The owner's messages come as copies. An ordinary one from the account is from a program, such as another Caraka.
    if (senderId === accountUuid && !ownersCopy) return undefined;
    if (groupInfo) return { id: groupInfo.groupId, room: true };
    if (ownersCopy && ownersCopy.destinationUuid !== accountUuid) return undefined;
    return chatWith(senderId);
  }

  return {
    sender: { id: sourceUuid, name: sourceName || sourceNumber || sourceUuid },
    chat: chatOf(content, sourceUuid),
    content,
    editOf: edit?.targetSentTimestamp,
    // A message's own timestamp comes from the sender's clock, which may be wrong.
    sentAt: envelope.serverReceivedTimestamp || content.timestamp,
  };
}
