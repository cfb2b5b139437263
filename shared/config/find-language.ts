import { readFileSync } from 'node:fs';
import type { Language } from '../base/catalogue.ts';
import type { Home } from '../base/home.ts';
import { languageOf } from './language.ts';

export function findLanguage(home: Home): Language {
  try {
    return languageOf(readFileSync(home.config, 'utf8'));
  } catch {
    // With no readable config, use the system's locale, so that `caraka help` still works.
    return (process.env.LC_ALL || process.env.LANG)?.startsWith('id_') ? 'id' : 'en';
  }
}
