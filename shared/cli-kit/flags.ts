import type * as z from 'zod/v4';
import type { Language } from '../base/catalogue.ts';
import { SetupError } from '../base/errors.ts';
import { errorMapFor, explain } from '../config/issues.ts';

/** Holds a flag or an answer to the rule of the setting that it becomes, before anything depends on it. */
export function checked<Schema extends z.ZodType>(name: string, value: unknown, schema: Schema, language: Language) {
  const parsed = schema.safeParse(value, { error: errorMapFor(language) });
  if (parsed.success) return parsed.data;
  throw new SetupError(`${name}: ${explain(parsed.error.issues, language)[0]?.fix}`);
}
