// Agents whose preset sets `acp.oneSession`, because a second session in one process breaks them.
import { afterEach, beforeEach, expect, it } from 'vitest';
import { startRunner } from './rig.ts';

let runner;
beforeEach(async () => {
  runner = await startRunner({ acp: { oneSession: true } });
});
afterEach(() => runner.close());

const shop = { workspace: 'shop', agent: 'scripted' };
const answerTo = async (steps, session) => (await runner.start(steps, { session }).ended()).answer.text;
const agentSessionOf = (session) => runner.all('session.opened', { session }).at(-1).agentSession;

/** For each process in the order of its start, how it opened each of its sessions. */
function sessionsByProcess() {
  const openings = runner.agent.events().filter(({ event }) => ['new', 'resume', 'load'].includes(event));
  const openedBy = (process) => openings.filter(({ who }) => who === process.who).map(({ event }) => event);
  return runner.agent.events('start').map(openedBy);
}

it('keeps the process for follow-ups, and resumes each other session in a new process', async () => {
  await answerTo([{ remember: 'apples' }], 'a');
  expect(await answerTo([{ recall: true }], 'a')).toBe('Recalled: apples');
  expect(await answerTo([{ recall: true }], 'b')).toBe('Recalled: nothing');
  expect(await answerTo([{ recall: true }], 'a')).toBe('Recalled: apples');
  expect(sessionsByProcess()).toEqual([['new'], ['new'], ['resume']]);
  expect(runner.agent.alive()).toHaveLength(1);
});

it('does not reuse a process whose session was closed', async () => {
  await answerTo([], 'a');
  await runner.order({ type: 'session.close', session: 'a' });
  await answerTo([], 'b');
  expect(sessionsByProcess()).toEqual([['new'], ['new']]);
});

it('starts a process ahead of a task, but opens no spare or second session in it', async () => {
  await answerTo([], 'a');
  await runner.order({ type: 'agent.end', workspace: 'shop' });
  await runner.order({ type: 'warm', ...shop });
  await runner.agent.event('initialize', 1);
  await answerTo([], 'a');
  await runner.order({ type: 'warm', ...shop, session: 'b', agentSession: 'another' });
  await answerTo([], 'a');
  expect(sessionsByProcess()).toEqual([['new'], ['resume']]);
});

it("takes over a terminal's session in a new process, but not while a task is running", async () => {
  await answerTo([], 'a');
  const resume = { type: 'desk.resume', ...shop, session: 'c', agentSession: agentSessionOf('a') };
  const run = runner.start([{ wait: true }], { session: 'b' });
  await run.event('wait');
  expect(await runner.order(resume)).toMatchObject({ type: 'failed', text: expect.stringContaining('is at work') });
  run.release();
  expect((await run.ended()).outcome).toBe('done');
  expect((await runner.order(resume)).type).toBe('text');
  expect(sessionsByProcess()).toEqual([['new'], ['new'], ['load']]);
});
