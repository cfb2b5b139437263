// Schemas that the messages of more than one role share.
import * as z from 'zod/v4';

// By default zod compiles each schema on first use, which slows the first message by more than it saves on later ones.
z.config({ jitless: true });

export const Id = z.string().min(1).max(256);

/** Names a file's content, which the gateway keeps. It comes from `newId`, so it cannot be guessed and is never a path. */
export const BlobId = z.string().regex(/^[\w-]{12}$/);

/** A message as a peer hands it to its link, with bytes allowed wherever the wire has a blob's id. */
export type WithBytes<Message> = Message extends object
  ? { [Key in keyof Message]: Key extends 'blob' | 'whole' ? Message[Key] | Uint8Array : WithBytes<Message[Key]> }
  : Message;

/** Text longer than this travels as a blob. */
export const INLINE_CHARS = 128 * 1024;

/** Text of any length. Above INLINE_CHARS, `text` holds only the beginning, and the blob `whole` has the full text. */
export const LongText = z.object({ text: z.string(), whole: BlobId.optional() });
export type LongText = z.infer<typeof LongText>;

export function toLongText(text: string): WithBytes<LongText> {
  if (text.length <= INLINE_CHARS) return { text };
  return { text: text.slice(0, INLINE_CHARS).replace(/[\ud800-\udbff]$/, ''), whole: Buffer.from(text) };
}

/** A file whose content is a blob. `name` is only for display, and is never used as a path. */
export const BlobFile = z.object({ blob: BlobId, name: z.string(), mime: z.string() });
export type BlobFile = z.infer<typeof BlobFile>;

/** Builds an object schema with a literal `type` field, for use in a discriminated union. */
export const tagged = <Type extends string, Shape extends z.ZodRawShape>(type: Type, shape: Shape) =>
  z.object({ type: z.literal(type), ...shape });

/** Picks the member of a discriminated union that has the given `type`. */
export type Of<Union, Type extends string> = Extract<Union, { type: Type }>;

/** The result of an order that gives markdown for the chat, and perhaps files. */
export const Text = tagged('text', { text: z.string(), files: z.array(BlobFile).optional() });
