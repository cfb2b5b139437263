// Prepares an agent's short texts for the gateway: scrubs each one before it is shortened, and limits lengths and
// counts.
import { shorten } from '../../../shared/markdown/write.ts';
import type { Scrubber } from '../../../shared/scrub/scrubber.ts';
import type { Answer, Question, SessionInfo } from '../../../shared/wire/runner.ts';
import { makeVisible } from './visible.ts';

const LINE_CHARS = 200;
const MAX_ENTRIES = 200;

export const sanitizeLine = (scrubber: Scrubber, text: string) =>
  shorten(makeVisible(shorten(scrubber.scrub(text), LINE_CHARS)), LINE_CHARS);

/** A cache by list. Scrubbing hundreds of entries would delay every answer, and the lists seldom change. */
export type SanitizedLists = WeakMap<object, unknown>;

export function sanitizeSessionInfo(
  scrubber: Scrubber,
  { commands, model, mode, usage }: SessionInfo,
  cache: SanitizedLists,
): SessionInfo {
  function sanitizeCached<Entry>(entries: Entry[], sanitize: (entry: Entry) => Entry) {
    if (!cache.has(entries)) cache.set(entries, entries.slice(0, MAX_ENTRIES).map(sanitize));
    return cache.get(entries) as Entry[];
  }
  const line = (text: string) => sanitizeLine(scrubber, text);
  const setting = (offered: SessionInfo['model']) =>
    offered && {
      current: offered.current,
      options: sanitizeCached(offered.options, ({ value, label, description }) => ({
        value,
        label: line(label),
        description: description && line(description),
      })),
    };
  return {
    commands:
      commands &&
      sanitizeCached(commands, ({ name, description }) => ({ name: line(name), description: line(description) })),
    model: setting(model),
    mode: setting(mode),
    usage,
  };
}

/** Scrubs an agent's questions. `restore` maps the user's picks back to the agent's own, unscrubbed option values. */
export function sanitizeQuestions({ scrub }: Scrubber, original: Question[]) {
  const wireValue = (value: string, index: number) => (scrub(value) === value ? value : `#${index}`);
  const questions = original.map(({ text, options, multiple }) => ({
    text: scrub(text),
    multiple,
    options: options.map(({ value, label, description }, index) => ({
      value: wireValue(value, index),
      label: scrub(label),
      description: description && scrub(description),
    })),
  }));
  const restore = ({ picked, typed }: Answer, question: number) => ({
    picked: (original[question]?.options ?? [])
      .map(({ value }) => value)
      .filter((value, index) => picked.includes(wireValue(value, index))),
    typed,
  });
  return { questions, restore };
}
