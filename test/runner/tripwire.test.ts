// An edit that was asked about and not allowed, and that the agent reports as completed all the same.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { edit, shell } from '../fakes/agent.ts';
import { startRunner } from './rig.ts';

let runner;
beforeAll(async () => {
  runner = await startRunner({ workspaces: { shop: { files: { 'old.txt': 'one', 'doomed.txt': 'x' } } } });
});
afterAll(() => runner.close());

const write = (name) => writeFileSync(join(runner.path(), name), 'From elsewhere.');
const completed = (toolCallId) => ({ update: { sessionUpdate: 'tool_call_update', toolCallId, status: 'completed' } });

/** Asks, and whatever the answer says no more of the call. */
const silently = (toolCallId, call) => ({ ask: { ...call, toolCallId }, reports: null });

async function decide(run, ...decisions) {
  for (const [index, decision] of decisions.entries())
    await runner.decide(await run.fact('permission', index), decision);
}

async function verdict(run) {
  const { outcome } = await run.ended();
  return [outcome, ...run.all('run.unasked').map(({ name }) => name)];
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
