// Values that frames of more than one role carry.
import * as z from 'zod/v4';

// zod would compile each schema as it first meets it, which costs the first message more than all later ones gain.
z.config({ jitless: true });

export const Id = z.string().min(1).max(256);

/** Text longer than this travels as a file in the spool. */
export const INLINE_CHARS = 128 * 1024;

/** Past INLINE_CHARS, `text` is only the opening and `whole` is the path of all of it. */
export const LongText = z.object({ text: z.string(), whole: z.string().optional() });
export type LongText = z.infer<typeof LongText>;

/** A file in the spool. `name` is for people and is never used as a path. */
export const SpoolFile = z.object({ path: z.string(), name: z.string(), mime: z.string() });
export type SpoolFile = z.infer<typeof SpoolFile>;

/** One member of a union that is discriminated by `type`. */
export const tagged = <Type extends string, Shape extends z.ZodRawShape>(type: Type, shape: Shape) =>
  z.object({ type: z.literal(type), ...shape });

/** The member of `Union` with that `type`. */
export type Of<Union, Type extends string> = Extract<Union, { type: Type }>;

/** The result of an order that gives markdown for the chat, and perhaps files. */
export const Text = tagged('text', { text: z.string(), files: z.array(SpoolFile).optional() });
