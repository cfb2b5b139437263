// An agent's short texts, made fit for the wire: scrubbed before they are cut, and bounded in size and number.
import { shorten } from '../../../shared/markdown/write.ts';
import type { Scrubber } from '../../../shared/scrub/scrubber.ts';
import type { Answer, Question, SessionInfo } from '../../../shared/wire/runner.ts';
import { makeVisible } from './visible.ts';

const LINE_CHARS = 200;
const MAX_ENTRIES = 200;

export const tidyLine = (scrubber: Scrubber, text: string) =>
  shorten(makeVisible(shorten(scrubber.scrub(text), LINE_CHARS)), LINE_CHARS);

/** A cache by list. Scrubbing hundreds of entries would delay every answer, and the lists seldom change. */
export type SanitizedLists = WeakMap<object, unknown>;

export function tidyInfo(
  scrubber: Scrubber,
  { commands, model, mode, usage }: SessionInfo,
  cache: SanitizedLists,
): SessionInfo {
  function tidyOnce<Entry>(entries: Entry[], tidy: (entry: Entry) => Entry) {
    if (!cache.has(entries)) cache.set(entries, entries.slice(0, MAX_ENTRIES).map(tidy));
    return cache.get(entries) as Entry[];
  }
  const line = (text: string) => tidyLine(scrubber, text);
  const setting = (offered: SessionInfo['model']) =>
    offered && {
      current: offered.current,
      options: tidyOnce(offered.options, ({ value, label, description }) => ({
        value,
        label: line(label),
        description: description && line(description),
      })),
    };
  return {
    commands:
      commands && tidyOnce(commands, ({ name, description }) => ({ name: line(name), description: line(description) })),
    model: setting(model),
    mode: setting(mode),
    usage,
  };
}

/** `restore` gives the agent its own value back for an option that was scrubbed. */
export function tidyQuestions({ scrub }: Scrubber, asked: Question[]) {
  const shown = (value: string, index: number) => (scrub(value) === value ? value : `#${index}`);
  const questions = asked.map(({ text, options, multiple }) => ({
    text: scrub(text),
    multiple,
    options: options.map(({ value, label, description }, index) => ({
      value: shown(value, index),
      label: scrub(label),
      description: description && scrub(description),
    })),
  }));
  const restore = ({ picked, typed }: Answer, question: number) => ({
    picked: (asked[question]?.options ?? [])
      .map(({ value }) => value)
      .filter((value, index) => picked.includes(shown(value, index))),
    typed,
  });
  return { questions, restore };
}
