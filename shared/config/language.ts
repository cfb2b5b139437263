import type { Language } from '../base/catalogue.ts';

/** Finds the `language` setting without parsing the YAML, so that even a syntax error is reported in that language. */
export const languageOf = (text: string): Language => (/^\s*"?language"?\s*:\s*["']?id\b/m.test(text) ? 'id' : 'en');
