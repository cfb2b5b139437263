// What the Cloud API accepts. Unknown fields are refused, which is stricter than Meta.
import * as z from 'zod/v4';

export class Refusal extends Error {
  constructor(
    readonly code: number,
    message = `error ${code}`,
    readonly status = code === 190 ? 401 : 400,
  ) {
    super(message);
  }
}

const text = (most: number) =>
  z
    .string()
    .max(most)
    .refine((given) => given.trim() && !/\p{Surrogate}/u.test(given), 'empty or not Unicode');
const distinct =
  <T>(of: (member: T) => string) =>
  (list: T[]) =>
    new Set(list.map(of)).size === list.length;

const body = z.strictObject({ text: text(1024) });
const Reply = z.strictObject({ type: z.literal('reply'), reply: z.strictObject({ id: text(256), title: text(20) }) });
const Row = z.strictObject({ id: text(200), title: text(24), description: text(72).optional() });
const buttons = z
  .array(Reply)
  .min(1)
  .max(3)
  .refine(distinct(({ reply }) => reply.title))
  .refine(distinct(({ reply }) => reply.id));
const rows = z
  .array(Row)
  .min(1)
  .max(10)
  .refine(distinct(({ id }) => id));

export const Interactive = z.discriminatedUnion('type', [
  z.strictObject({ type: z.literal('button'), body, action: z.strictObject({ buttons }) }),
  z.strictObject({
    type: z.literal('list'),
    body,
    action: z.strictObject({ button: text(20), sections: z.tuple([z.strictObject({ rows })]) }),
  }),
]);

const messaging_product = z.literal('whatsapp');
const kind = (type: string, content: z.ZodType) =>
  z.strictObject({
    messaging_product,
    recipient_type: z.literal('individual'),
    to: z.string().regex(/^\d+$/),
    type: z.literal(type),
    [type]: content,
  });
const media = { id: z.string(), caption: text(1024).optional() };

export const Message = z.discriminatedUnion('type', [
  kind('text', z.strictObject({ body: text(4096), preview_url: z.literal(false) })),
  kind('interactive', Interactive),
  kind('image', z.strictObject(media)),
  kind('video', z.strictObject(media)),
  kind('audio', z.strictObject({ id: z.string(), voice: z.boolean().optional() })),
  kind('document', z.strictObject({ ...media, filename: text(240) })),
]);

export const Typing = z.strictObject({
  messaging_product,
  status: z.literal('read'),
  message_id: z.string(),
  typing_indicator: z.strictObject({ type: z.literal('text') }),
});

const MEDIA: [RegExp, string, number][] = [
  [/^image\/(jpeg|png)$/, 'image', 5],
  [/^audio\/(aac|amr|mpeg|mp4|ogg)$/, 'audio', 16],
  [/^video\/(mp4|3gpp)$/, 'video', 16],
  [/^(text\/plain|application\/(pdf|msword|vnd\.(ms-|openxmlformats-).+))$/, 'document', 100],
];

/** The kind of message that an upload can be sent as. */
export function checkUpload(mime: string, bytes: number) {
  const [, sentAs, megabytes = 0] = MEDIA.find(([pattern]) => pattern.test(mime)) ?? [];
  if (!sentAs) throw new Refusal(100, `Received file of type '${mime}'.`);
  if (!bytes || bytes > megabytes * 2 ** 20) throw new Refusal(131053, 'Media upload error');
  return sentAs;
}

export function checked<Schema extends z.ZodType>(schema: Schema, value: unknown) {
  const { data, error } = schema.safeParse(value);
  if (error) throw new Refusal(100, `Invalid parameter: ${z.prettifyError(error)}`);
  return data;
}
