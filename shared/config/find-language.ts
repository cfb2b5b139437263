import { readFileSync } from 'node:fs';
import { languageOf } from './language.ts';
import type { Home } from '../base/home.ts';
import type { Language } from '../base/catalogue.ts';

export function findLanguage(home: Home): Language {
  try {
    return languageOf(readFileSync(home.config, 'utf8'));
  } catch {
    // Help must work without a config. The verbs that need one say what is wrong with it.
    return (process.env.LC_ALL || process.env.LANG)?.startsWith('id_') ? 'id' : 'en';
  }
}
