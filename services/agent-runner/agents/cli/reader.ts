// Turns what a CLI agent prints into events, by its preset's rules. However the output is cut up, they are the same.
import type { Rule } from '../../../../shared/presets/cli-route.ts';

/** For one line of `jsonl`, and for all of `json`. */
const MAX_CHARS = 32 * 2 ** 20;
const FIELDS = ['session', 'text', 'chunk', 'answer', 'tool', 'error'] as const;
// biome-ignore-start lint/suspicious/noControlCharactersInRegex: a terminal's colour and cursor codes begin with ESC
const CONTROL_SEQUENCE = /\x1b\[[0-?]{0,32}[@-~]/g;
const UNFINISHED_SEQUENCE = /\x1b(\[[0-?]{0,32})?$/;
// biome-ignore-end lint/suspicious/noControlCharactersInRegex: as above

export interface Event {
  /** `noise` is output that is no JSON. */
  type: (typeof FIELDS)[number] | 'noise';
  value: string;
}

export interface Reader {
  /** Throws a RangeError for a message that is too long to hold. */
  push(piece: string): Event[];
  end(): Event[];
}

function childrenOf(value: unknown, key: string): unknown[] {
  if (typeof value !== 'object' || value === null) return [];
  if (key === '*') return Object.values(value);
  return Object.hasOwn(value, key) ? [(value as Record<string, unknown>)[key]] : [];
}

const valuesAt = (root: unknown, path: string) =>
  path.split('.').reduce<unknown[]>((values, key) => values.flatMap((value) => childrenOf(value, key)), [root]);

const fits = (message: unknown, { when }: Rule) =>
  Object.entries(when).every(([path, wanted]) => {
    const found = valuesAt(message, path);
    return found.length ? found.includes(wanted) : wanted === null;
  });

const take = (message: unknown, rule: Rule): Event[] =>
  FIELDS.flatMap((type) =>
    (rule[type] ? valuesAt(message, rule[type]) : []).flatMap((value) =>
      (typeof value === 'string' && value) || typeof value === 'number' ? { type, value: String(value) } : [],
    ),
  );

/** A list is a list of messages. Nothing if the text is no JSON object or list. */
function parse(text: string, rules: Rule[]) {
  if (!/^[{[]/.test(text)) return undefined;
  let messages: unknown[];
  try {
    messages = [JSON.parse(text)].flat();
  } catch {
    return undefined;
  }
  return messages.flatMap((message) => rules.flatMap((rule) => (fits(message, rule) ? take(message, rule) : [])));
}

function readLine(line: string, rules: Rule[]): Event[] {
  const value = line.trim();
  return value ? (parse(value, rules) ?? [{ type: 'noise', value }]) : [];
}

function bounded(text: string) {
  if (text.length > MAX_CHARS) throw new RangeError('a message is too long');
  return text;
}

function readText(): Reader {
  let held = '';
  const events = (value: string): Event[] => (value ? [{ type: 'chunk', value }] : []);
  return {
    push(piece) {
      const text = held + piece;
      held = UNFINISHED_SEQUENCE.exec(text)?.[0] ?? '';
      return events(text.slice(0, text.length - held.length).replace(CONTROL_SEQUENCE, ''));
    },
    end: () => [],
  };
}

function readLines(rules: Rule[]): Reader {
  let unfinished = '';
  return {
    push(piece) {
      const lines = piece.split('\n');
      lines[0] = bounded(unfinished + lines[0]);
      unfinished = lines.pop() ?? '';
      return lines.flatMap((line) => readLine(line, rules));
    },
    end: () => readLine(unfinished, rules),
  };
}

function readWhole(rules: Rule[]): Reader {
  let all = '';
  return {
    push(piece) {
      all = bounded(all + piece);
      return [];
    },
    end() {
      // A banner may stand before it and a farewell after it.
      const lines = all.trim().split(/\r?\n/);
      const first = lines.findIndex((line) => /^(\{|\[ *(\{|$))/.test(line));
      const last = lines.findLastIndex((line) => /[}\]]$/.test(line.trimEnd()));
      return parse(lines.slice(first, last + 1).join('\n'), rules) ?? lines.flatMap((line) => readLine(line, rules));
    },
  };
}

const READERS = { text: readText, jsonl: readLines, json: readWhole };

export const createReader = ({ output, read }: { output: keyof typeof READERS; read: Rule[] }) => READERS[output](read);
