// How a rule of a schema says what to do when it is broken. Zod's errors are single texts, and the language is not known
// when a schema is made, so the error holds the hint in every language, as JSON.
import type { Language } from '../base/catalogue.ts';
import type { Rule } from './texts.ts';
import { ruleTexts } from './texts.ts';

export const hint = (texts: Record<Language, string>) => ({ error: JSON.stringify(texts) });

/** One of the config's own hints. */
export const rule = (name: Rule) => hint({ en: ruleTexts.en[name], id: ruleTexts.id[name] });

/** An issue's message in one language. One that is no hint is in that language already. */
export const inLanguage = (message: string, language: Language): string =>
  message.startsWith('{"en":') ? JSON.parse(message)[language] : message;
