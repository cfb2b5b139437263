import type { Language } from '../base/catalogue.ts';

/** Finds the config's language without parsing it, so that even a broken file's errors are in its owner's language. */
export const languageOf = (text: string): Language => (/^\s*"?language"?\s*:\s*["']?id\b/m.test(text) ? 'id' : 'en');
