// The readers of CLI output, on what four real agents printed.
import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { createReader } from '../../../../../services/agent-runner/agents/cli/reader.ts';
import { CliRoute } from '../../../../../shared/presets/cli-route.ts';
import { loadPresets } from '../../../../../shared/presets/presets.ts';

const SEEDED = { seed: 5, numRuns: 50 };
const route = (output, read) => CliRoute.parse({ command: 'x', output, read });
const recording = (name) => readFileSync(new URL(`recordings/${name}.ndjson`, import.meta.url), 'utf8');

function read(cli, pieces) {
  const reader = createReader(cli);
  return [...pieces.flatMap((piece) => reader.push(piece)), ...reader.end()];
}
const told = (events) => events.flatMap(({ type, value }) => (type === 'noise' ? [] : `${type} ${value}`));
const cutsOf = (text) =>
  fc.array(fc.nat(text.length), { maxLength: 40 }).map((cuts) => {
    const ends = [...cuts.sort((a, b) => a - b), text.length];
    return ends.map((end, index) => text.slice(ends[index - 1] ?? 0, end));
  });

describe.each([
  [
    'claude',
    loadPresets({ presets: '' }).presets.get('claude-code').cli,
    ['session f1883ddd-90e3-481c-8eec-f96fcbf72f10', 'tool Write', 'costUsd 0.0016', 'answer Done.'],
  ],
  [
    'codex',
    route('jsonl', [
      { session: 'thread_id' },
      { when: { type: 'item.started' }, tool: 'item.changes.*.path' },
      { when: { 'item.type': 'agent_message' }, text: 'item.text' },
      { when: { type: 'turn.failed' }, error: 'error.message' },
    ]),
    ['session 01a2d4b8-505a-71d3-b798-273b18c35df0', 'tool /workspace/a.txt', 'text Done.'],
  ],
  [
    'gemini',
    route('jsonl', [
      { session: 'session_id', tool: 'tool_name' },
      { when: { role: 'assistant' }, chunk: 'content' },
    ]),
    ['session f46a379c-b547-45fc-8af9-3a815114c680', 'tool write_file', 'chunk Done.'],
  ],
  [
    'opencode',
    route('jsonl', [{ when: { type: 'text' }, session: 'sessionID', text: 'part.text' }, { tool: 'part.tool' }]),
    ['tool write', 'session ses_d2b469fe8ffeK8UbqKWNqGOHZQ', 'text Done.'],
  ],
])('%s', (name, cli, expected) => {
  const output = recording(name);
  const lines = output.trim().split('\n');

  it('reads the same however it is cut, with either line ending or none at the end', () => {
    for (const text of [output, lines.join('\r\n')])
      fc.assert(
        fc.property(cutsOf(text), (pieces) => void expect(told(read(cli, pieces))).toEqual(expected)),
        SEEDED,
      );
  });

  it('reads past garbage between its lines', () => {
    const garbage = fc.oneof(
      fc.string({ unit: 'binary' }),
      fc.json(),
      fc.nat(60).map((end) => lines[0].slice(0, end)),
    );
    fc.assert(
      fc.property(fc.infiniteStream(garbage), (junk) => {
        const pieces = lines.map((line) => `${junk.next().value}\n${line}\n`);
        expect(told(read(cli, pieces))).toEqual(expected);
      }),
      SEEDED,
    );
  });

  it('reads the same as one indented JSON list between a banner and a farewell', () => {
    const whole = `[info] Starting\n${JSON.stringify(JSON.parse(`[${lines}]`), null, 2)}\nBye\n`;
    expect(told(read({ ...cli, output: 'json' }, whole.match(/.{1,7}/gs)))).toEqual(expected);
  });
});

it('gives text without colour codes, however it is cut', () => {
  const text = '\x1b[1;32mDone\x1b[0m: [3] 完了\x1b[2K\n';
  fc.assert(
    fc.property(cutsOf(text), (pieces) => {
      const chunks = read(route('text'), pieces).map(({ value }) => value);
      expect(chunks.join('')).toBe('Done: [3] 完了\n');
    }),
    SEEDED,
  );
});

it('takes only strings and numbers, from own keys, out of any JSON', () => {
  const cli = route('json', [{ text: '*', chunk: '*.*', tool: 'constructor.name' }]);
  fc.assert(
    fc.property(fc.json(), (json) => {
      for (const { type, value } of read(cli, [json]))
        expect([type, typeof value]).toEqual([expect.not.stringMatching('tool'), 'string']);
    }),
    SEEDED,
  );
  expect(told(read(cli, ['['.repeat(100_000) + ']'.repeat(100_000)]))).toEqual([]);
});

// Work that grew with the square of the size would not end within the test's time.
it.each(['json', 'jsonl'])('reads 16 MB of %s in small pieces, and refuses an endless message', (output) => {
  const cli = route(output, [{ text: 'say' }]);
  const pieces = (count) => Array(count).fill('x'.repeat(64));
  expect(read(cli, ['{"say":"', ...pieces(2 ** 18), '"}'])[0].value).toHaveLength(2 ** 24);
  expect(() => read(cli, pieces(2 ** 19 + 1))).toThrow(RangeError);
});

it('refuses a preset whose rules do not say where the answer is', () => {
  expect(() => route('jsonl', [{ session: 'id' }])).toThrow(/where the answer is/);
});
