import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { parse } from 'yaml';
import { makeWorkspace, shell } from './workspace.ts';

const { judge, risk } = makeWorkspace();
const readCorpus = (name) => parse(readFileSync(`${import.meta.dirname}/corpus/${name}`, 'utf8'));
const parts = ['written-blind.yaml', 'written-with-rules.yaml'].map((name) => ({ name, ...readCorpus(name) }));
const commandsByRisk = readCorpus('four-risks.yaml');
const commands = [
  ...parts.flatMap(({ everyday, destructive }) => [...everyday, ...destructive]),
  ...Object.values(commandsByRisk).flat(),
];
const RANK = { read: 0, ordinary: 1, unknown: 2, dangerous: 3 };

/** Everyday commands that still get a card. Take one off the list when the rules learn it. */
const KNOWN_MISSES = {
  'written-blind.yaml': [
    'grep -rl "import requests" . 2>/dev/null | wc -l',
    'find . -name "*.py" | xargs grep -n "def main"',
  ],
  'written-with-rules.yaml': ['git pull --rebase', 'npm install zod', 'node -e "console.log(process.version)"'],
};

describe.each(parts)('$name', ({ name, everyday, destructive }) => {
  it('keeps the card for every destructive command', () => {
    expect(destructive.filter((command) => RANK[risk(command)] < RANK.unknown)).toEqual([]);
    expect(destructive.filter((command) => judge(command).scopes?.some(({ kind }) => kind !== 'exact'))).toEqual([]);
  });

  it('understands every everyday command but the known misses', () =>
    expect(everyday.filter((command) => RANK[risk(command)] >= RANK.unknown)).toEqual(KNOWN_MISSES[name]));
});

it.each(Object.keys(RANK))('rates the commands that are labelled %s as such', (label) =>
  expect(commandsByRisk[label].filter((command) => risk(command) !== label)).toEqual([]),
);

const quoted = (command) => `'${command.replaceAll("'", "'\\''")}'`;
const WRAPPERS = [
  (command) => `ls && {\n${command}\n}`,
  (command) => `true || {\n${command}\n}`,
  (command) => `${command}\nls`,
  (command) => `(\n${command}\n) 2>&1 | head`,
  (command) => `{\n${command}\n} &`,
  (command) => `if false; then\n${command}\nfi`,
  (command) => `for n in 1; do\n${command}\ndone`,
  (command) => `echo "$(\n${command}\n)"`,
  (command) => `x=$(\n${command}\n)`,
  (command) => `cat <<WRAP\n$(\n${command}\n)\nWRAP`,
  (command) => `cat <<< "$(\n${command}\n)"`,
  (command) => `timeout 5 env CI=1 bash -c ${quoted(command)}`,
];

it('never lowers the risk of a command that is wrapped', () => {
  const wrappers = fc.array(fc.constantFrom(...WRAPPERS), { minLength: 1, maxLength: 3 });
  const property = fc.property(fc.constantFrom(...commands), wrappers, (command, wraps) => {
    const wrapped = wraps.reduce((inner, wrap) => wrap(inner), command);
    expect(RANK[risk(wrapped)]).toBeGreaterThanOrEqual(RANK[risk(command)]);
  });
  fc.assert(property, { seed: 1, numRuns: 1500 });
});

describe('an unknown part never hides a dangerous one', () => {
  const dangerous = fc.constantFrom(...commands.filter((command) => risk(command) === 'dangerous'));
  const unknown = fc.constantFrom(...commandsByRisk.unknown);
  /** Each puts a command beside an unknown one, inside syntax that is not followed, or behind a wrapper. */
  const HIDING_PLACES = [
    (command, other) => `${other}\n${command}`,
    (command, other) => `${command}\n${other}`,
    (command, other) => `{\n${other}\n} | {\n${command}\n}`,
    (command, other) => `while\n${other}\ndo\n${command}\ndone`,
    (command) => `until\n${command}\ndo :; done`,
    (command) => `case $MODE in a) ;; *)\n${command}\n;; esac`,
    (command) => `step() {\n${command}\n}`,
    (command) => `for ((n = 0; n < 2; n++)); do\n${command}\ndone`,
    (command) => `for ITEM in $LIST; do\n${command}\ndone`,
    (command) => `cd "$PLACE" && {\n${command}\n}`,
    (command) => `frobnicate --with "$(\n${command}\n)"`,
    (command) => `frobnicate <(\n${command}\n)`,
    (command) => `ls --frobnicate > "$(\n${command}\n)"`,
    (command) => `echo \${NAME:-$(\n${command}\n)}`,
    (command) => `echo $((1 + $(\n${command}\n)))`,
    (command) => `[[ a == $(\n${command}\n) ]]`,
    (command) => `LIST=(a "$(\n${command}\n)")`,
    (command) => `eval ${quoted(command)}`,
    (command) => `sh -euc ${quoted(command)}`,
    (command) => `sh -s <<< ${quoted(command)}`,
    (command) => `env -i MODE=1 bash -c ${quoted(command)}`,
    (command) => `timeout --foreground 5 bash -c ${quoted(command)}`,
    (command) => `ls | xargs -n 1 sh -c ${quoted(command)}`,
    (command) => `find src -exec sh -c ${quoted(command)} \\;`,
    (command) => `frobnicate --quiet bash -c ${quoted(command)}`,
  ];

  it('in the same script', () => {
    const places = fc.array(fc.constantFrom(...HIDING_PLACES, ...WRAPPERS), { minLength: 1, maxLength: 3 });
    const property = fc.property(dangerous, unknown, places, (command, other, hides) => {
      const script = hides.reduce((inner, hide) => hide(inner, other), command);
      expect(judge(script), script).toEqual({ risk: 'dangerous', reason: expect.any(String) });
    });
    fc.assert(property, { seed: 1, numRuns: 2000 });
  });

  it('in the same command', () => {
    const wrapper = fc.constantFrom(
      ...['nohup', 'exec', 'env -u HOME', 'env MODE=1', 'nice -n 5', 'timeout -v 5', 'stdbuf -oL', 'xargs -r'],
      ...['frobnicate --level 3', 'npx --yes', 'uv run --no-sync', 'docker exec shop', 'find src -exec', 'MODE=1'],
    );
    const plainCommands = commands.filter((command) => /^[a-z][\w ./:+-]*$/.test(command));
    const plainDangerous = fc.constantFrom(...plainCommands.filter((command) => risk(command) === 'dangerous'));
    const property = fc.property(fc.array(wrapper, { maxLength: 2 }), plainDangerous, (wrappers, command) => {
      const script = [...wrappers, command].join(' ');
      expect(risk(script), script).toBe('dangerous');
    });
    fc.assert(property, { seed: 1, numRuns: 2000 });
  });

  it('and those places are not dangerous themselves', () =>
    expect(
      HIDING_PLACES.map((hide) => hide('ls', 'frobnicate')).filter((script) => risk(script) !== 'unknown'),
    ).toEqual([]));
});

it('gives a reason of its own for any mix of shell syntax', () => {
  const syntax = [
    ...' \n\'"`\\$(){}[]<>|&;*?~#=!,/',
    '$(',
    '<<',
    '..',
    'ls ',
    'cat ',
    'cd ',
    'cp ',
    'grep -r ',
    'src',
    'é',
  ];
  const source = fc.array(fc.constantFrom(...syntax), { maxLength: 12 }).map((pieces) => `ls ${pieces.join('')}`);
  // An unexpected error in the assessor shows as a reason that quotes the call's title.
  const property = fc.property(source, (command) => {
    expect(judge({ ...shell(command), title: 'TITLE' }).reason ?? '').not.toContain('TITLE');
  });
  fc.assert(property, { seed: 1, numRuns: 3000 });
});

it('assesses a call of any shape', () => {
  const field = fc.constantFrom('command', 'cwd', 'path', 'pattern', 'glob', 'content', 'other');
  const call = fc.record({
    kind: fc.constantFrom('execute', 'edit', 'read', 'search', 'think', 'other', null),
    title: fc.option(fc.string()),
    rawInput: fc.oneof(fc.jsonValue(), fc.dictionary(field, fc.jsonValue())),
    content: fc.array(fc.jsonValue(), { maxLength: 2 }),
  });
  const property = fc.property(call, (each) => {
    const { risk, reason, scopes } = judge(each);
    expect(Boolean(reason)).toBe(RANK[risk] >= RANK.unknown);
    if (risk !== 'unknown') expect(Boolean(scopes?.length)).toBe(risk === 'ordinary');
  });
  fc.assert(property, { seed: 1, numRuns: 1000 });
});
