// Prepares an agent's short texts for the gateway: scrubs each one before it is shortened, and limits lengths and
// counts.
import { shorten } from '../../../shared/markdown/write.ts';
import type { Scrubber } from '../../../shared/scrub/scrubber.ts';
import type { Answer, Question, SessionInfo } from '../../../shared/wire/runner.ts';
import { makeVisible } from './visible.ts';

const MAX_LINE_CHARS = 200;
const MAX_LIST_ENTRIES = 200;

export const sanitizeLine = (scrubber: Scrubber, text: string) =>
  shorten(makeVisible(shorten(scrubber.scrub(text), MAX_LINE_CHARS)), MAX_LINE_CHARS);

/**
 * Caches the sanitized copy of each list, such as an agent's commands or models. Scrubbing hundreds of entries would
 * delay every answer, and the lists seldom change.
 */
export type SanitizedLists = WeakMap<object, unknown>;

export function sanitizeSessionInfo(
  scrubber: Scrubber,
  { commands, model, mode, usage }: SessionInfo,
  cache: SanitizedLists,
): SessionInfo {
  function sanitizeCached<Entry>(entries: Entry[], sanitize: (entry: Entry) => Entry) {
    if (!cache.has(entries)) cache.set(entries, entries.slice(0, MAX_LIST_ENTRIES).map(sanitize));
    return cache.get(entries) as Entry[];
  }
  const cleanLine = (text: string) => sanitizeLine(scrubber, text);
  const sanitizeSetting = (setting: SessionInfo['model']) =>
    setting && {
      current: setting.current,
      options: sanitizeCached(setting.options, ({ value, label, description }) => ({
        value,
        label: cleanLine(label),
        description: description && cleanLine(description),
      })),
    };
  return {
    commands:
      commands &&
      sanitizeCached(commands, ({ name, description }) => ({
        name: cleanLine(name),
        description: cleanLine(description),
      })),
    model: sanitizeSetting(model),
    mode: sanitizeSetting(mode),
    usage,
  };
}

/** Scrubs an agent's questions. `restore` maps the user's picks back to the agent's own, unscrubbed option values. */
export function sanitizeQuestions({ scrub }: Scrubber, originalQuestions: Question[]) {
  const safeOptionValue = (value: string, index: number) => (scrub(value) === value ? value : `#${index}`);
  const questions = originalQuestions.map(({ text, options, multiple }) => ({
    text: scrub(text),
    multiple,
    options: options.map(({ value, label, description }, index) => ({
      value: safeOptionValue(value, index),
      label: scrub(label),
      description: description && scrub(description),
    })),
  }));
  const restore = ({ picked, typed }: Answer, questionIndex: number) => ({
    picked: (originalQuestions[questionIndex]?.options ?? [])
      .map(({ value }) => value)
      .filter((value, index) => picked.includes(safeOptionValue(value, index))),
    typed,
  });
  return { questions, restore };
}
