// Turns a CLI agent's output into events, by its preset's rules. The events do not depend on how the output is chunked.
import type { Rule } from '../../../../shared/presets/cli-route.ts';

/** The limit for one line of `jsonl` output, or for the whole of `json` output. */
const MAX_CHARS = 32 * 2 ** 20;
const FIELDS = ['session', 'text', 'chunk', 'answer', 'tool', 'error'] as const;
// biome-ignore-start lint/suspicious/noControlCharactersInRegex: a terminal's colour and cursor codes begin with ESC
const CONTROL_SEQUENCE = /\x1b\[[0-?]{0,32}[@-~]/g;
const UNFINISHED_SEQUENCE = /\x1b(\[[0-?]{0,32})?$/;
// biome-ignore-end lint/suspicious/noControlCharactersInRegex: as above

export interface Event {
  /** `noise` is a line that is not JSON. */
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

const matchesRule = (message: unknown, { when }: Rule) =>
  Object.entries(when).every(([path, wanted]) => {
    const found = valuesAt(message, path);
    return found.length ? found.includes(wanted) : wanted === null;
  });

const eventsFrom = (message: unknown, rule: Rule): Event[] =>
  FIELDS.flatMap((type) =>
    (rule[type] ? valuesAt(message, rule[type]) : []).flatMap((value) =>
      (typeof value === 'string' && value) || typeof value === 'number' ? { type, value: String(value) } : [],
    ),
  );

/** Treats a JSON array as several messages. Returns undefined if the text is not a JSON object or array. */
function parse(text: string, rules: Rule[]) {
  if (!/^[{[]/.test(text)) return undefined;
  let messages: unknown[];
  try {
    messages = [JSON.parse(text)].flat();
  } catch {
    return undefined;
  }
  return messages.flatMap((message) =>
    rules.flatMap((rule) => (matchesRule(message, rule) ? eventsFrom(message, rule) : [])),
  );
}

function readLine(line: string, rules: Rule[]): Event[] {
  const value = line.trim();
  return value ? (parse(value, rules) ?? [{ type: 'noise', value }]) : [];
}

function checkLength(text: string) {
  if (text.length > MAX_CHARS) throw new RangeError('a message is too long');
  return text;
}

function readText(): Reader {
  let unfinishedSequence = '';
  const events = (value: string): Event[] => (value ? [{ type: 'chunk', value }] : []);
  return {
    push(piece) {
      const text = unfinishedSequence + piece;
      unfinishedSequence = UNFINISHED_SEQUENCE.exec(text)?.[0] ?? '';
      return events(text.slice(0, text.length - unfinishedSequence.length).replace(CONTROL_SEQUENCE, ''));
    },
    end: () => [],
  };
}

function readLines(rules: Rule[]): Reader {
  let unfinished = '';
  return {
    push(piece) {
      const lines = piece.split('\n');
      lines[0] = checkLength(unfinished + lines[0]);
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
      all = checkLength(all + piece);
      return [];
    },
    end() {
      // The agent may print other lines before and after the JSON.
      const lines = all.trim().split(/\r?\n/);
      const first = lines.findIndex((line) => /^(\{|\[ *(\{|$))/.test(line));
      const last = lines.findLastIndex((line) => /[}\]]$/.test(line.trimEnd()));
      return parse(lines.slice(first, last + 1).join('\n'), rules) ?? lines.flatMap((line) => readLine(line, rules));
    },
  };
}

const READERS = { text: readText, jsonl: readLines, json: readWhole };

export const createReader = ({ output, read }: { output: keyof typeof READERS; read: Rule[] }) => READERS[output](read);
