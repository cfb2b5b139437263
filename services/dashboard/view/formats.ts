import { duration, money } from '../../../shared/base/amounts.ts';
import type { Language } from '../../../shared/base/catalogue.ts';

/**
 * Creates the formatters for dates, numbers and money. Dates use this machine's time zone. Each date formatter is built
 * on first use, since building one loads locale data.
 */
function createFormats(language: Language) {
  const locale = language === 'en' ? 'en-GB' : language;
  function lazyDateFormatter(options: Intl.DateTimeFormatOptions) {
    let format: Intl.DateTimeFormat | undefined;
    return (timestamp: number) => {
      format ??= new Intl.DateTimeFormat(locale, options);
      return format.format(timestamp);
    };
  }
  /** Adds the year to a date that is not in this year. */
  function dateFormatter(time: Intl.DateTimeFormatOptions = {}) {
    const withoutYear = lazyDateFormatter({ day: 'numeric', month: 'short', ...time });
    const withYear = lazyDateFormatter({ day: 'numeric', month: 'short', year: 'numeric', ...time });
    return (timestamp: number) =>
      (new Date(timestamp).getFullYear() === new Date().getFullYear() ? withoutYear : withYear)(timestamp);
  }
  return {
    day: dateFormatter(),
    minute: dateFormatter({ hour: '2-digit', minute: '2-digit' }),
    second: dateFormatter({ hour: '2-digit', minute: '2-digit', second: '2-digit' }),
    clock: lazyDateFormatter({ timeStyle: 'medium' }),
    full: lazyDateFormatter({ dateStyle: 'full', timeStyle: 'long' }),
    number: (value: number) => value.toLocaleString(locale),
    duration: (ms: number) => duration(ms, language),
    money: (amount: number | null, currency?: string | null) => (amount && currency ? money({ amount, currency }) : ''),
  };
}
export type Formats = ReturnType<typeof createFormats>;

export const FORMATS: Record<Language, Formats> = { en: createFormats('en'), id: createFormats('id') };
