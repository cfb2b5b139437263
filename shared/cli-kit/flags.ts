import type * as z from 'zod/v4';
import type { Language } from '../base/catalogue.ts';
import { SetupError } from '../base/errors.ts';
import { errorMapFor, explainIssues } from '../config/issues.ts';

/**
 * Validates a flag or a typed answer against the schema of its setting. Throws a SetupError that says how to fix it.
 */
export function parseSetting<Schema extends z.ZodType>(
  name: string,
  value: unknown,
  schema: Schema,
  language: Language,
) {
  const parseResult = schema.safeParse(value, { error: errorMapFor(language) });
  if (parseResult.success) return parseResult.data;
  throw new SetupError(`${name}: ${explainIssues(parseResult.error.issues, language)[0]?.fix}`);
}
