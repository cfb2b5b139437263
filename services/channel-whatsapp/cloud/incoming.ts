// Turns a webhook's messages into the facts that the gateway hears.
import * as z from 'zod/v4';
import { FORWARDED, type Heard, type Said, withMedia } from '../provider.ts';

const text = z.string().optional();
const Media = z
  .object({ id: z.string(), mime_type: text, caption: text, filename: text, voice: z.boolean().optional() })
  .optional();
const Picked = z.object({ id: z.string() }).optional();

const Content = z.object({
  type: z.string(),
  text: z.object({ body: z.string() }).optional(),
  image: Media,
  video: Media,
  audio: Media,
  document: Media,
  interactive: z.object({ button_reply: Picked, list_reply: Picked }).optional(),
  /** A button of a template, which Caraka never sends. */
  button: z.object({ text: z.string() }).optional(),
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
/** One whose content has an unknown form is still somebody's message, and is answered as unsupported. */
const AnyMessage = Message.or(Header.transform((header): Message => ({ ...header, type: 'unknown' })));
export type Message = z.infer<typeof Message>;

const Complaint = z.object({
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
  errors: z.array(Complaint).optional(),
});
export type Status = z.infer<typeof Status>;

const Contact = z.object({ wa_id: text, user_id: text, profile: z.object({ name: text }).optional() });
export type Contact = z.infer<typeof Contact>;

/** A member that cannot be read becomes undefined, and costs no other. */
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
export const Webhook = z.object({ entry: z.array(z.object({ changes: listOf(Change) })) });

/** Not something that a person said, and so not worth a reply. */
const NO_MESSAGE = ['reaction', 'system'];
const KIND_NAMES: Record<string, string> = { revoke: 'deletion', unsupported: 'unknown' };

function saidIn(content: z.infer<typeof Content>): Said {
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
  return { text: '', unsupported: KIND_NAMES[content.type] ?? content.type };
}

export function translate(
  message: Message,
  sender: { id: string; name: string },
  quoteOf: (id: string) => string,
): Heard {
  const { id, type, context, edit, interactive, group_id: group } = message;
  const chat = { id: group ?? sender.id, room: group !== undefined };
  const data = (interactive?.button_reply ?? interactive?.list_reply)?.id;
  if (data) return { id, fact: { type: 'tap', chat, sender, data: data.slice(0, 256) } };
  if (NO_MESSAGE.includes(type))
    return { id, fact: { type: 'report', event: 'whatsapp_ignored', detail: `A ${type} event from ${sender.id}.` } };
  return {
    id,
    fact: {
      type: 'message',
      chat,
      sender,
      threads: false,
      message: edit?.original_message_id ?? id,
      sentAt: message.timestamp * 1000,
      ...saidIn(edit?.message ?? message),
      quote: context?.id && quoteOf(context.id),
      forwardedFrom: context?.forwarded || context?.frequently_forwarded ? FORWARDED : undefined,
      edited: edit && true,
    },
  };
}
