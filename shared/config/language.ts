import type { Language } from '../base/catalogue.ts';

/** Found without parsing, so that a broken file is still explained in its owner's language. */
export const languageOf = (text: string): Language => (/^\s*"?language"?\s*:\s*["']?id\b/m.test(text) ? 'id' : 'en');
