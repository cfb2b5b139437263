// Parses a webhook's payload, and translates its messages into events for the gateway.

import * as z from 'zod/v4';
import { VIEW_ONCE } from '../../../shared/wire/unsupported.ts';
import type { Contacts } from '../contacts.ts';
import { FORWARD_ORIGIN, type InboundEvent, type MessageContent, mediaContent, quoteFields } from '../inbound.ts';

const optionalText = z.string().optional();
const Media = z
  .object({
    id: z.string(),
    mime_type: optionalText,
    caption: optionalText,
    filename: optionalText,
    voice: z.boolean().optional(),
  })
  .optional();
const SelectedOption = z.object({ id: z.string() }).optional();

const RawContent = z.object({
  type: z.string(),
  text: z.object({ body: z.string() }).optional(),
  image: Media,
  video: Media,
  audio: Media,
  document: Media,
  interactive: z.object({ button_reply: SelectedOption, list_reply: SelectedOption }).optional(),
  /** A tap on a button of a message template. Caraka sends no templates, so the label is read as plain text. */
  button: z.object({ text: z.string() }).optional(),
  /** Names the type of a message whose content Meta does not deliver. */
  unsupported: z.object({ type: optionalText }).optional(),
  context: z
    .object({ id: optionalText, forwarded: z.boolean().optional(), frequently_forwarded: z.boolean().optional() })
    .optional(),
});

const MessageHeader = z.object({
  id: z.string(),
  timestamp: z.coerce.number(),
  from: optionalText,
  from_user_id: optionalText,
  group_id: optionalText,
});

const Message = z.object({
  ...MessageHeader.shape,
  ...RawContent.shape,
  edit: z.object({ original_message_id: z.string(), message: RawContent }).optional(),
});
/** A message whose content cannot be parsed is kept as type `unknown`, so that its sender is told it is unsupported. */
const AnyMessage = Message.or(MessageHeader.transform((header): Message => ({ ...header, type: 'unknown' })));
export type Message = z.infer<typeof Message>;

const ApiError = z.object({
  code: z.number(),
  title: optionalText,
  message: optionalText,
  error_data: z.object({ details: optionalText }).optional(),
});
const Status = z.object({
  id: z.string(),
  status: z.string(),
  timestamp: z.coerce.number(),
  recipient_id: z.string().default(''),
  errors: z.array(ApiError).optional(),
});
export type Status = z.infer<typeof Status>;

const Contact = z.object({
  wa_id: optionalText,
  user_id: optionalText,
  profile: z.object({ name: optionalText }).optional(),
});
type Contact = z.infer<typeof Contact>;

/** A schema for an array that parses each invalid member as undefined, so that the valid members are not lost. */
const lenientArrayOf = <Member extends z.ZodType>(member: Member) =>
  z.array(member.optional().catch(undefined)).default([]);

const WebhookChange = z.object({
  field: z.string(),
  value: z.object({
    metadata: z.object({ phone_number_id: z.string() }).optional(),
    contacts: lenientArrayOf(Contact),
    messages: lenientArrayOf(AnyMessage),
    statuses: lenientArrayOf(Status),
  }),
});
export type WebhookBatch = z.infer<typeof WebhookChange>['value'];
export const WebhookPayload = z.object({ entry: z.array(z.object({ changes: lenientArrayOf(WebhookChange) })) });

/** Message types with nothing for the agent to read. They get no reply. */
const IGNORED_TYPES = ['reaction', 'system'];
/** Meta reports a view-once message and a message of an unknown type in the same way, so this label names both. */
const UNKNOWN_KIND = `${VIEW_ONCE}, or unknown`;
const UNSUPPORTED_KIND_LABELS: Record<string, string> = {
  revoke: 'deletion',
  unsupported: UNKNOWN_KIND,
  unknown: UNKNOWN_KIND,
};

const messageTypeOf = ({ type, unsupported }: z.infer<typeof RawContent>) => unsupported?.type ?? type;
const isForwarded = ({ context }: Message) => Boolean(context?.forwarded || context?.frequently_forwarded);

function readContent(content: z.infer<typeof RawContent>): MessageContent {
  const bodyText = content.text?.body ?? content.button?.text;
  if (bodyText !== undefined) return { text: bodyText };
  for (const kind of ['image', 'video', 'audio', 'document'] as const) {
    const media = content[kind];
    if (media)
      return mediaContent(
        { kind, ref: media.id, mime: media.mime_type, name: media.filename, voice: media.voice },
        media.caption,
      );
  }
  return { text: '', unsupported: UNSUPPORTED_KIND_LABELS[messageTypeOf(content)] ?? messageTypeOf(content) };
}

function senderOf({ from, from_user_id }: Message, profiles: (Contact | undefined)[], contacts: Contacts) {
  const profile =
    profiles.find((contact) => (from ? contact?.wa_id === from : from_user_id && contact?.user_id === from_user_id)) ??
    (!from && !from_user_id && profiles.length === 1 ? profiles[0] : undefined);
  const userId = from_user_id ?? profile?.user_id;
  const phone = from ?? profile?.wa_id;
  const id = phone ? contacts.recognise(phone, userId) : contacts.numberOfUser(userId);
  return { id, name: profile?.profile?.name || id };
}

/** Whether the sender's next message belongs with this one, as a forwarded message and the comment on it do. */
function hasFollowUp(message: Message, { messages }: WebhookBatch) {
  const nextMessage = messages
    .slice(messages.indexOf(message) + 1)
    .find((laterMessage) => laterMessage?.from === message.from && laterMessage?.from_user_id === message.from_user_id);
  return nextMessage !== undefined && (isForwarded(message) || isForwarded(nextMessage));
}

/** `findQuoted` looks up the content of a quoted message, since Meta sends only that message's id. */
export function translate(
  message: Message,
  batch: WebhookBatch,
  contacts: Contacts,
  findQuoted?: (id: string) => MessageContent,
): InboundEvent {
  const { id, context, edit, interactive, group_id: groupId } = message;
  const sender = senderOf(message, batch.contacts, contacts);
  const type = messageTypeOf(message);
  const chat = { id: groupId ?? sender.id, room: groupId !== undefined };
  const buttonData = (interactive?.button_reply ?? interactive?.list_reply)?.id;
  if (buttonData) return { id, fact: { type: 'tap', chat, sender, data: buttonData.slice(0, 256) } };
  if (IGNORED_TYPES.includes(type))
    return { id, fact: { type: 'report', event: 'whatsapp_ignored', detail: `A ${type} event from ${sender.id}.` } };
  const messageContent = readContent(edit?.message ?? message);
  return {
    id,
    fact: {
      type: 'message',
      chat,
      sender,
      threads: false,
      message: edit?.original_message_id ?? id,
      sentAt: message.timestamp * 1000,
      ...messageContent,
      ...quoteFields(context?.id ? findQuoted?.(context.id) : undefined),
      more: hasFollowUp(message, batch) || messageContent.more,
      forwardedFrom: isForwarded(message) ? FORWARD_ORIGIN : undefined,
      edited: edit && true,
    },
  };
}
