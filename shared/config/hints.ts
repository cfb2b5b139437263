// Attaches advice to a schema's rules. A zod error is one string, and the language is unknown when a schema is built,
// so the string holds the advice in every language, as JSON.
import type { Language } from '../base/catalogue.ts';
import type { RuleName } from './texts.ts';
import { ruleTexts } from './texts.ts';

export const hint = (texts: Record<Language, string>) => ({ error: JSON.stringify(texts) });

/** Builds the zod error option for a named rule, with that rule's advice from `ruleTexts` in both languages. */
export const rule = (name: RuleName) => hint({ en: ruleTexts.en[name], id: ruleTexts.id[name] });

/** Extracts one language's text from a message that `hint` encoded as JSON. Other messages are returned unchanged. */
export const hintInLanguage = (message: string, language: Language): string =>
  message.startsWith('{"en":') ? JSON.parse(message)[language] : message;
