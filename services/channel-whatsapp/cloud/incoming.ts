// Parses a webhook's payload, and translates its messages into events for the gateway.

import * as z from 'zod/v4';
import { VIEW_ONCE } from '../../../shared/wire/unsupported.ts';
import type { Contacts } from '../contacts.ts';
import { FORWARDED, type InboundEvent, type MessageContent, quoteFields, withMedia } from '../inbound.ts';

const text = z.string().optional();
const Media = z
  .object({ id: z.string(), mime_type: text, caption: text, filename: text, voice: z.boolean().optional() })
  .optional();
const SelectedOption = z.object({ id: z.string() }).optional();

const Content = z.object({
  type: z.string(),
  text: z.object({ body: z.string() }).optional(),
  image: Media,
  video: Media,
  audio: Media,
  document: Media,
  interactive: z.object({ button_reply: SelectedOption, list_reply: SelectedOption }).optional(),
  /** A button of a template, which Caraka never sends. */
  button: z.object({ text: z.string() }).optional(),
  /** Names the type of a message whose content Meta does not deliver. */
  unsupported: z.object({ type: text }).optional(),
  context: z
    .object({ id: text, forwarded: z.boolean().optional(), frequently_forwarded: z.boolean().optional() })
    .optional(),
});

const Header = z.object({
  id: z.string(),
  timestamp: z.coerce.number(),
  from: text,
  from_user_id: text,
  group_id: text,
});

const Message = z.object({
  ...Header.shape,
  ...Content.shape,
  edit: z.object({ original_message_id: z.string(), message: Content }).optional(),
});
/** A message whose content cannot be parsed is kept as type `unknown`, so that its sender is told it is unsupported. */
const AnyMessage = Message.or(Header.transform((header): Message => ({ ...header, type: 'unknown' })));
export type Message = z.infer<typeof Message>;

const ApiError = z.object({
  code: z.number(),
  title: text,
  message: text,
  error_data: z.object({ details: text }).optional(),
});
const Status = z.object({
  id: z.string(),
  status: z.string(),
  timestamp: z.coerce.number(),
  recipient_id: z.string().default(''),
  errors: z.array(ApiError).optional(),
});
export type Status = z.infer<typeof Status>;

const Contact = z.object({ wa_id: text, user_id: text, profile: z.object({ name: text }).optional() });
type Contact = z.infer<typeof Contact>;

/** An array in which an invalid member becomes undefined, so that the valid members are still read. */
const listOf = <Member extends z.ZodType>(member: Member) => z.array(member.optional().catch(undefined)).default([]);

const Change = z.object({
  field: z.string(),
  value: z.object({
    metadata: z.object({ phone_number_id: z.string() }).optional(),
    contacts: listOf(Contact),
    messages: listOf(AnyMessage),
    statuses: listOf(Status),
  }),
});
export type Delivery = z.infer<typeof Change>['value'];
export const Webhook = z.object({ entry: z.array(z.object({ changes: listOf(Change) })) });

/** Message types with nothing for the agent to read. They get no reply. */
const IGNORED_TYPES = ['reaction', 'system'];
/** Meta reports a view-once message only as unsupported, so it cannot be told from an unknown type. */
const UNKNOWN_KIND = `${VIEW_ONCE}, or unknown`;
const KIND_NAMES: Record<string, string> = { revoke: 'deletion', unsupported: UNKNOWN_KIND, unknown: UNKNOWN_KIND };

const kindOf = ({ type, unsupported }: z.infer<typeof Content>) => unsupported?.type ?? type;
const isForward = ({ context }: Message) => Boolean(context?.forwarded || context?.frequently_forwarded);

function readContent(content: z.infer<typeof Content>): MessageContent {
  const words = content.text?.body ?? content.button?.text;
  if (words !== undefined) return { text: words };
  for (const kind of ['image', 'video', 'audio', 'document'] as const) {
    const media = content[kind];
    if (media)
      return withMedia(
        { kind, ref: media.id, mime: media.mime_type, name: media.filename, voice: media.voice },
        media.caption,
      );
  }
  return { text: '', unsupported: KIND_NAMES[kindOf(content)] ?? kindOf(content) };
}

function senderOf({ from, from_user_id }: Message, profiles: (Contact | undefined)[], contacts: Contacts) {
  const profile =
    profiles.find((it) => (from ? it?.wa_id === from : from_user_id && it?.user_id === from_user_id)) ??
    (!from && !from_user_id && profiles.length === 1 ? profiles[0] : undefined);
  const user = from_user_id ?? profile?.user_id;
  const phone = from ?? profile?.wa_id;
  const id = phone ? contacts.recognise(phone, user) : contacts.numberOfUser(user);
  return { id, name: profile?.profile?.name || id };
}

/** Whether the sender's next message belongs with this one, as a forwarded message and the comment on it do. */
function hasFollowUp(message: Message, { messages }: Delivery) {
  const next = messages
    .slice(messages.indexOf(message) + 1)
    .find((it) => it?.from === message.from && it?.from_user_id === message.from_user_id);
  return next !== undefined && (isForward(message) || isForward(next));
}

/** `findQuoted` looks up the content of a quoted message, since Meta sends only that message's id. */
export function translate(
  message: Message,
  delivery: Delivery,
  contacts: Contacts,
  findQuoted?: (id: string) => MessageContent,
): InboundEvent {
  const { id, context, edit, interactive, group_id: group } = message;
  const sender = senderOf(message, delivery.contacts, contacts);
  const type = kindOf(message);
  const chat = { id: group ?? sender.id, room: group !== undefined };
  const data = (interactive?.button_reply ?? interactive?.list_reply)?.id;
  if (data) return { id, fact: { type: 'tap', chat, sender, data: data.slice(0, 256) } };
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
      more: hasFollowUp(message, delivery) || messageContent.more,
      forwardedFrom: isForward(message) ? FORWARDED : undefined,
      edited: edit && true,
    },
  };
}
