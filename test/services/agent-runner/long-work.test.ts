// What the runner does for work that outlasts a turn: it spares background jobs, and recognises a usage limit.
import { afterAll, beforeAll, expect, it } from 'vitest';
import { startRunner } from './rig.ts';

const reports = { method: '_report', jobs: { when: { kind: 'jobs' }, titles: 'titles.*' } };

let rig: Awaited<ReturnType<typeof startRunner>>;
beforeAll(async () => {
  rig = await startRunner({ workspaces: { shop: {}, blog: {}, api: {}, docs: {} }, acp: { reports } });
  rig.home.writePreset({ ...rig.agent.preset, id: 'other' });
});
afterAll(() => rig.close());

/** Leaves a job running in a new session of the workspace. Returns a function that says whether it has been lost. */
async function startJob(workspace) {
  const { session, ended } = rig.start([], { workspace });
  await ended();
  const { agentSession: sessionId } = await rig.fact('session.opened', { session });
  const report = { jsonrpc: '2.0', method: reports.method, params: { sessionId, kind: 'jobs', titles: ['Server'] } };
  await rig.start([{ raw: `${JSON.stringify(report)}\n` }], { workspace, session }).ended();
  await rig.fact('jobs', { session });
  return () => rig.all('jobs', { session, lost: true }).length > 0;
}

it('asks before a task with another agent ends the jobs of the running one', async () => {
  const isLost = await startJob('shop');
  const refused = rig.start([], { agent: 'other' });
  const question = await refused.fact('permission');
  expect(question.request).toMatchObject({ risk: 'dangerous', reason: expect.stringContaining('/jobs') });
  await rig.decide(question, 'reject');
  expect([(await refused.ended()).outcome, isLost()]).toEqual(['cancelled', false]);

  const allowed = rig.start([], { agent: 'other' });
  await rig.decide(await allowed.fact('permission'), 'allow');
  expect([(await allowed.ended()).outcome, isLost()]).toEqual(['done', true]);
});

it('restarts an agent with jobs for neither a warm-up, a list of sessions nor a question', async () => {
  const isLost = await startJob('blog');
  const changed = { workspace: 'blog', agent: 'scripted', grantedCode: 'new' };
  await rig.order({ type: 'warm', ...changed });
  await rig.order({ type: 'desk.list', ...changed });
  const question = rig.start([], { ...changed, readOnly: true });
  expect([(await question.ended()).outcome, isLost()]).toEqual(['done', false]);
});

it('ends an agent that ignores the stop of a question, if nothing else uses it', async () => {
  const question = rig.start([{ hang: true }], { workspace: 'api', readOnly: true });
  await question.event('hang');
  await question.cancel();
  expect((await question.ended()).problem).toContain('did not stop');
});

it.each([
  [true, { message: "Internal error: You've hit your session limit" }],
  [true, { message: 'Internal error', data: { codexErrorInfo: 'usageLimitExceeded' } }],
  [true, { message: "You're out of extra usage", data: { errorKind: 'rate_limit' } }],
  [true, { code: 429, message: 'Rate limit exceeded. Try again later.' }],
  [false, { message: 'Could not read src/rate-limit.ts' }],
  [false, { message: 'Failed to fetch the usage limits: 404' }],
  [false, { message: 'EDQUOT: disk quota exceeded, write' }],
])('takes an error for a usage limit (%s): %j', async (isLimit, error) => {
  const { limit } = await rig.start([{ error }], { workspace: 'docs' }).ended();
  expect(Boolean(limit)).toBe(isLimit);
});

it.each([
  [true, 'echo "ERROR: You have hit your usage limit." >&2; exit 1'],
  [false, 'printf "Rate limit exceeded, retrying\\nSyntax error\\n" >&2; exit 1'],
])('takes the last words of a one-shot command for a usage limit (%s): %s', async (isLimit, script) => {
  const id = `one-shot-${isLimit}`;
  rig.home.writePreset({ id, cli: { command: 'sh', args: ['-c', script], output: 'text' } });
  const { limit, problem } = await rig.start('Go', { workspace: 'docs', agent: id, consented: true }).ended();
  expect([Boolean(limit), problem]).toEqual([isLimit, expect.stringContaining('limit')]);
});
