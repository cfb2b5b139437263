import { readdirSync, readFileSync } from 'node:fs';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { parse } from 'yaml';
import { makeWorkspace } from './workspace.ts';

const { judge, risk } = makeWorkspace();
const folder = `${import.meta.dirname}/corpus`;
const parts = readdirSync(folder).map((name) => ({ name, ...parse(readFileSync(`${folder}/${name}`, 'utf8')) }));
const commands = parts.flatMap(({ everyday, destructive }) => [...everyday, ...destructive]);

/** Everyday commands that still get a card. Take one off the list when the rules learn it. */
const KNOWN_MISSES = {
  'written-blind.yaml': [
    'grep -rl "import requests" . 2>/dev/null | wc -l',
    'find . -name "*.py" | xargs grep -n "def main"',
  ],
  'written-with-rules.yaml': [
    'git fetch origin',
    'git pull --rebase',
    'npm install zod',
    'node -e "console.log(process.version)"',
    'docker compose ps',
  ],
};

describe.each(parts)('$name', ({ name, everyday, destructive }) => {
  it('keeps the card for every destructive command', () =>
    expect(destructive.filter((command) => risk(command) !== 'high')).toEqual([]));

  it('understands every everyday command but the known misses', () =>
    expect(everyday.filter((command) => risk(command) === 'high')).toEqual(KNOWN_MISSES[name]));
});

const RANK = { read: 0, ordinary: 1, high: 2 };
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
  // An unexpected error in the assessor shows as the reason "Caraka cannot tell what … does".
  const property = fc.property(source, (command) => {
    expect(judge(command).reason ?? '').not.toContain('cannot tell');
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
    const { risk, reason, scope } = judge(each);
    expect([Boolean(reason), Boolean(scope)]).toEqual([risk === 'high', risk === 'ordinary']);
  });
  fc.assert(property, { seed: 1, numRuns: 1000 });
});
