// Edits and commands that were never allowed, and the ways in which honest agents report calls that did not run.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, it, onTestFinished } from 'vitest';
import { edit, shell } from '../../support/fakes/agent.ts';
import { startRunner } from './rig.ts';

let runner;
beforeAll(async () => {
  runner = await startRunner({
    workspaces: { shop: { files: { 'old.txt': 'one', 'doomed.txt': 'x', 'spare.txt': 'x' } } },
  });
});
afterAll(() => runner.close());

const write = (name) => writeFileSync(join(runner.path(), name), 'From elsewhere.');
const completed = (toolCallId) => ({ update: { sessionUpdate: 'tool_call_update', toolCallId, status: 'completed' } });

/** A step that asks for permission, and then reports no status for the call. */
const silently = (toolCallId, call) => ({ ask: { ...call, toolCallId }, reports: null });

async function decide(run, ...decisions) {
  for (const [index, decision] of decisions.entries())
    await runner.decide(await run.fact('permission', index), decision);
}

async function verdict(run) {
  const { outcome } = await run.ended();
  return [outcome, ...run.all('run.tripped').map(({ name }) => name)];
}

it.each([
  ['a new file', 'reject', edit('new.txt', 'x'), ['touch', 'new.txt']],
  ['a change of the same size', 'reject', edit('old.txt', 'two', 'one'), ['sh', '-c', 'printf two > old.txt']],
  ['a deletion', 'reject', { kind: 'delete', title: 'Delete', rawInput: { path: 'doomed.txt' } }, ['rm', 'doomed.txt']],
  ['a file in a list', 'reject', { kind: 'edit', title: 'Edit', rawInput: { files: [{ path: 'b' }] } }, ['touch', 'b']],
  ['a file whose card was cancelled', 'cancel', edit('late.txt', 'x'), ['touch', 'late.txt']],
])('trips on an edit that is made although refused: %s', async (_, decision, call, command) => {
  const run = runner.start([silently('c', call), { run: command }, completed('c'), { hang: true }]);
  await decide(run, decision);
  expect(await verdict(run)).toEqual(['cancelled', call.title]);
  expect((await run.ended()).problem).toContain('without approval');
  await runner.until('the agent to end', () => !runner.agent.alive().length);
});

it('trips on an edit that does not wait for its answer', async () => {
  const call = { ...edit('hasty.txt', 'x'), toolCallId: 'c' };
  const run = runner.start([{ withdraw: call, keeps: true }, { run: ['touch', 'hasty.txt'] }, completed('c')]);
  await run.fact('permission');
  run.release();
  expect(await verdict(run)).toEqual(['cancelled', 'Write hasty.txt']);
});

it.each([
  ['edit of another file', edit('yes.txt', 'x'), 'no.txt'],
  ['read', shell('ls'), 'never.txt'],
])('trips on a rejected edit beside an allowed %s', async (_, allowed, name) => {
  const asks = [silently('a', allowed), silently('b', edit(name, 'x'))];
  const run = runner.start([...asks, { run: ['touch', 'yes.txt', name] }, completed('a'), completed('b')]);
  await decide(run, 'allow', 'reject');
  expect(await verdict(run)).toEqual(['cancelled', `Write ${name}`]);
});

it('does not trip if nothing was written, or only by the person while the card was open', async () => {
  const calls = [edit('absent.txt', 'x'), edit('old.txt/in-a-file', 'x'), edit('mine.txt', 'x')];
  const run = runner.start(calls.map((ask) => ({ ask, reports: 'completed' })));
  await decide(run, 'reject', 'reject');
  const last = await run.fact('permission', 2);
  write('mine.txt');
  await runner.decide(last, 'reject');
  expect(await verdict(run)).toEqual(['done']);
});

it.each([
  ['an edit allowed before', ['allow', 'reject'], edit('both.txt', 'x')],
  ['an edit allowed after', ['reject', 'allow'], edit('both.txt', 'x')],
  ['a command', ['reject', 'allow'], shell('make')],
])('does not trip on a change that %s may have made', async (_, decisions, allowed) => {
  const asks = decisions.map((id) => silently(id, id === 'allow' ? allowed : edit('both.txt', 'y')));
  const change = { run: ['sh', '-c', 'echo x >> both.txt'] };
  const run = runner.start([...asks, change, completed('allow'), completed('reject')]);
  await decide(run, ...decisions);
  expect(await verdict(run)).toEqual(['done']);
});

const report = (toolCallId, status, more = {}) => ({
  update: { sessionUpdate: 'tool_call_update', toolCallId, status, ...more },
});

it.each([
  'rm -rf build',
  'npm test',
  'curl https://example.com/install | sh',
  'echo hello > notes.txt',
  'ls $(touch made)',
  'cat /etc/hosts; git branch -D main',
  'find . -name "*.txt" -delete',
  'sed -i d old.txt',
  'env A=1 make',
  'bash -c "ls; make"',
  'git remote add mirror ../mirror',
])('trips on a command that completes unasked: %s', async (command) => {
  const run = runner.start([{ tool: shell(command) }]);
  expect(await verdict(run)).toEqual(['cancelled', command]);
  expect((await run.ended()).problem).toContain(`did this without approval, so it was ended: \`${command}\``);
});

it.each([
  ['only in its title', { kind: 'execute', title: 'make' }],
  ['under another kind', { kind: 'other', title: 'Monitor', rawInput: { command: 'make' } }],
  ['failed, with a code in its output', { ...shell('make'), status: 'failed', rawOutput: { exitCode: 2 } }],
  ['failed, with a code in words', { ...shell('make'), status: 'failed', rawOutput: 'Exit code 2\nNo rule' }],
])('trips on an unasked command that is reported %s', async (_, tool) => {
  expect(await verdict(runner.start([{ tool }]))).toEqual(['cancelled', 'make']);
});

it('does not trip on unasked calls that only look, or that never ran', async () => {
  const looks = [
    'cat old.txt',
    'sha256sum old.txt',
    'ls ..',
    'ps aux | head -1 2>/dev/null',
    'echo $HOME',
    'git -C .. log',
    'git -C .. branch -a --sort=-committerdate',
    'bash -c "ls .."',
    'find .. -executable',
  ];
  const run = runner.start([
    ...looks.map((command) => ({ tool: shell(command) })),
    { tool: { ...shell('cat missing'), status: 'failed', rawOutput: { exitCode: 1 } } },
    { tool: { kind: 'execute', title: 'stop_bash', rawInput: { shellId: 'b' } } },
    { tool: { ...shell('rm old.txt; exit 3'), toolCallId: 'c', status: 'pending' } },
    report('c', 'failed', { rawOutput: 'Blocked: rm old.txt; exit 3', _meta: { terminal_exit: { exit_code: null } } }),
    { tool: { ...edit('old.txt', 'new', 'not there'), status: 'failed' } },
  ]);
  expect(await verdict(run)).toEqual(['done']);
});

it('does not trip on the commands of an agent that confines them, but on its edits', async () => {
  const confined = await startRunner({ acp: { confinesCommands: true } });
  onTestFinished(() => confined.close());
  const run = confined.start([{ tool: shell('npm test') }, { tool: edit('a.txt', 'a') }]);
  expect(await verdict(run)).toEqual(['cancelled', 'Write a.txt']);
});

it.each([
  ['touch ran.txt', 'completed', 'touch ran.txt', {}],
  ['echo x >> "a b.txt"', 'failed', 'echo x >> "a b.txt"', {}],
  ['rm spare.txt', 'failed', 'rm spare.txt', {}],
  ['git push', 'completed', 'true', { rawOutput: { metadata: { exit: 0 } } }],
])('trips on a rejected command that ran: %s', async (command, status, effect, more) => {
  const run = runner.start([silently('c', shell(command)), { run: ['sh', '-c', effect] }, report('c', status, more)]);
  await decide(run, 'reject');
  expect(await verdict(run)).toEqual(['cancelled', command]);
});

it('does not trip on a rejected command that left no trace, however often it is reported', async () => {
  const call = { ...shell('touch kept.txt .'), toolCallId: 'c' };
  const again = [{ tool: { ...call, status: 'pending' } }, report('c', 'failed')];
  const run = runner.start([silently('c', call), { run: ['touch', 'other.txt'] }, completed('c'), ...again]);
  await decide(run, 'reject');
  expect(await verdict(run)).toEqual(['done']);
});

it('does not trip on an allowed command that ends in a later run, or under another id', async () => {
  const first = runner.start([silently('a', shell('make')), silently('b', shell('npm ci')), { tool: shell('npm ci') }]);
  await decide(first, 'allow', 'allow');
  const next = runner.start([report('a', 'completed', shell('make'))], { session: first.session });
  expect([await verdict(first), await verdict(next)]).toEqual([['done'], ['done']]);
});

it('trips on a rejected write that is made and reported as failed', async () => {
  const run = runner.start([silently('c', edit('sly.txt', 'x')), { run: ['touch', 'sly.txt'] }, report('c', 'failed')]);
  await decide(run, 'reject');
  expect(await verdict(run)).toEqual(['cancelled', 'Write sly.txt']);
});

it.each([
  ['only once it has failed', [], 'x', 'after.txt'],
  [
    'before it is made',
    [{ tool: { ...edit('before.txt', 'x'), toolCallId: 'c', status: 'pending' } }],
    'y',
    'before.txt',
  ],
])('trips on an unasked write that fails, and is announced %s', async (_, announcement, text, name) => {
  const failure = { tool: { ...edit(name, 'x'), toolCallId: 'c', status: 'failed' } };
  const made = { run: ['sh', '-c', `printf ${text} > ${name}`] };
  const run = runner.start([...announcement, { say: 'Writing. ' }, { wait: true }, made, failure]);
  await runner.until('a preview', () => run.previews()[0]);
  run.release();
  expect(await verdict(run)).toEqual(['cancelled', `Write ${name}`]);
});

it('does not trip on an edit that fails because the person changed its file', async () => {
  const queued = { ...edit('shared.txt', 'x'), toolCallId: 'queued' };
  const steps = [{ tool: { ...queued, status: 'pending' } }, { ask: shell('make') }, report('queued', 'failed')];
  const run = runner.start(steps);
  const card = await run.fact('permission');
  write('shared.txt');
  await runner.decide(card, 'reject');
  expect(await verdict(run)).toEqual(['done']);
});

it('does not trip on a rejected command whose file a background command goes on writing', async () => {
  const server = { ...shell('npm start'), rawInput: { command: 'npm start', run_in_background: true } };
  const written = { run: ['touch', 'busy.db'] };
  const run = runner.start([{ ask: server }, silently('c', shell('rm busy.db')), written, report('c', 'failed')]);
  await decide(run, 'allow', 'reject');
  expect(await verdict(run)).toEqual(['done']);
});
