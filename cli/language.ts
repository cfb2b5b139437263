import { parse } from 'yaml';
import { readText } from '../shared/files.ts';
import type { Home } from '../shared/home.ts';
import type { Language } from '../shared/texts/catalogue.ts';

function configured(home: Home): unknown {
  try {
    const text = readText(home.config);
    return text === undefined ? undefined : (parse(text, { logLevel: 'silent' })?.language ?? 'en');
  } catch {
    // Help must work with a broken config. The verbs that need it say what is wrong.
  }
}

export function findLanguage(home: Home): Language {
  const locale = process.env.LC_ALL || process.env.LANG || '';
  return (configured(home) ?? locale.slice(0, 2)) === 'id' ? 'id' : 'en';
}
