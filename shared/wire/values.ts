// Schemas that the messages of more than one role share.
import * as z from 'zod/v4';

// By default zod compiles each schema on first use, which slows the first message by more than it saves on later ones.
z.config({ jitless: true });

export const Id = z.string().min(1).max(256);

/** Text longer than this travels as a file in the spool. */
export const INLINE_CHARS = 128 * 1024;

/**
 * Text of any length. Above INLINE_CHARS, `text` holds only the beginning, and `whole` is the path of a spool file with
 * the full text.
 */
export const LongText = z.object({ text: z.string(), whole: z.string().optional() });
export type LongText = z.infer<typeof LongText>;

/** A file in the spool. `name` is only for display, and is never used as a path. */
export const SpoolFile = z.object({ path: z.string(), name: z.string(), mime: z.string() });
export type SpoolFile = z.infer<typeof SpoolFile>;

/** Builds an object schema with a literal `type` field, for use in a discriminated union. */
export const tagged = <Type extends string, Shape extends z.ZodRawShape>(type: Type, shape: Shape) =>
  z.object({ type: z.literal(type), ...shape });

/** Picks the member of a discriminated union that has the given `type`. */
export type Of<Union, Type extends string> = Extract<Union, { type: Type }>;

/** The result of an order that gives markdown for the chat, and perhaps files. */
export const Text = tagged('text', { text: z.string(), files: z.array(SpoolFile).optional() });
