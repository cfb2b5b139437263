import { duration, money } from '../../../shared/base/amounts.ts';
import type { Language } from '../../../shared/base/catalogue.ts';

/** Dates are in this machine's time zone. Each date format is created on first use, since creating one loads locale data. */
export function createFormats(language: Language) {
  const locale = language === 'en' ? 'en-GB' : language;
  function dates(options: Intl.DateTimeFormatOptions) {
    let format: Intl.DateTimeFormat | undefined;
    return (at: number) => {
      format ??= new Intl.DateTimeFormat(locale, options);
      return format.format(at);
    };
  }
  return {
    day: dates({ day: 'numeric', month: 'short' }),
    minute: dates({ day: 'numeric', month: 'short', hour: '2-digit', minute: '2-digit' }),
    second: dates({ day: 'numeric', month: 'short', hour: '2-digit', minute: '2-digit', second: '2-digit' }),
    clock: dates({ timeStyle: 'medium' }),
    full: dates({ dateStyle: 'full', timeStyle: 'long' }),
    number: (value: number) => value.toLocaleString(locale),
    duration: (ms: number) => duration(ms, language),
    money: (amount: number | null, currency?: string | null) => (amount && currency ? money({ amount, currency }) : ''),
  };
}
export type Formats = ReturnType<typeof createFormats>;
