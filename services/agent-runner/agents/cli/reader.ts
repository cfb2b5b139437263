// Turns a CLI agent's output into events, by its preset's rules. The events do not depend on how the output is chunked.

import type { OutputRule } from '../../../../shared/presets/cli-route.ts';
import { matchesRule, valuesAt } from '../json-rules.ts';

/** The limit for one line of `jsonl` output, or for the whole of `json` output. */
const MAX_MESSAGE_CHARS = 32 * 2 ** 20;
const EVENT_TYPES = ['session', 'text', 'chunk', 'answer', 'tool', 'error', 'costUsd'] as const;
// biome-ignore-start lint/suspicious/noControlCharactersInRegex: a terminal's colour and cursor codes begin with ESC
const CONTROL_SEQUENCE = /\x1b\[[0-?]{0,32}[@-~]/g;
const UNFINISHED_ESCAPE_SEQUENCE = /\x1b(\[[0-?]{0,32})?$/;
// biome-ignore-end lint/suspicious/noControlCharactersInRegex: as above

export interface Event {
  /** The kind of event. A line of output that is not JSON has the type `noise`. */
  type: (typeof EVENT_TYPES)[number] | 'noise';
  value: string;
}

export interface Reader {
  /**
   * Takes the next chunk of output and returns the events that it completes. Throws a RangeError if a message exceeds
   * the size limit.
   */
  push(piece: string): Event[];
  end(): Event[];
}

const extractEvents = (message: unknown, rule: OutputRule): Event[] =>
  EVENT_TYPES.flatMap((type) =>
    (rule[type] ? valuesAt(message, rule[type]) : []).flatMap((value) =>
      (typeof value === 'string' && value) || typeof value === 'number' ? { type, value: String(value) } : [],
    ),
  );

/** Treats a JSON array as several messages. Returns undefined if the text is not a JSON object or array. */
function parseEvents(text: string, rules: OutputRule[]) {
  if (!/^[{[]/.test(text)) return undefined;
  let messages: unknown[];
  try {
    messages = [JSON.parse(text)].flat();
  } catch {
    return undefined;
  }
  return messages.flatMap((message) =>
    rules.flatMap((rule) => (matchesRule(message, rule) ? extractEvents(message, rule) : [])),
  );
}

function readLine(line: string, rules: OutputRule[]): Event[] {
  const value = line.trim();
  return value ? (parseEvents(value, rules) ?? [{ type: 'noise', value }]) : [];
}

function assertWithinSizeLimit(text: string) {
  if (text.length > MAX_MESSAGE_CHARS) throw new RangeError('a message is too long');
  return text;
}

function createTextReader(): Reader {
  let unfinishedEscapeSequence = '';
  const toChunkEvents = (value: string): Event[] => (value ? [{ type: 'chunk', value }] : []);
  return {
    push(piece) {
      const text = unfinishedEscapeSequence + piece;
      unfinishedEscapeSequence = UNFINISHED_ESCAPE_SEQUENCE.exec(text)?.[0] ?? '';
      return toChunkEvents(text.slice(0, text.length - unfinishedEscapeSequence.length).replace(CONTROL_SEQUENCE, ''));
    },
    end: () => [],
  };
}

function createJsonLinesReader(rules: OutputRule[]): Reader {
  let partialLine = '';
  return {
    push(piece) {
      const lines = piece.split('\n');
      lines[0] = assertWithinSizeLimit(partialLine + lines[0]);
      partialLine = lines.pop() ?? '';
      return lines.flatMap((line) => readLine(line, rules));
    },
    end: () => readLine(partialLine, rules),
  };
}

function createJsonReader(rules: OutputRule[]): Reader {
  let wholeOutput = '';
  return {
    push(piece) {
      wholeOutput = assertWithinSizeLimit(wholeOutput + piece);
      return [];
    },
    end() {
      // The agent may print other lines before and after the JSON.
      const lines = wholeOutput.trim().split(/\r?\n/);
      const firstJsonLine = lines.findIndex((line) => /^(\{|\[ *(\{|$))/.test(line));
      const lastJsonLine = lines.findLastIndex((line) => /[}\]]$/.test(line.trimEnd()));
      return (
        parseEvents(lines.slice(firstJsonLine, lastJsonLine + 1).join('\n'), rules) ??
        lines.flatMap((line) => readLine(line, rules))
      );
    },
  };
}

const READERS = { text: createTextReader, jsonl: createJsonLinesReader, json: createJsonReader };

export const createReader = ({ output, read }: { output: keyof typeof READERS; read: OutputRule[] }) =>
  READERS[output](read);
