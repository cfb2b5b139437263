import { join } from 'node:path';
import { expect, it, onTestFinished, vi } from 'vitest';
import { AgentPool } from '../../../services/agent-runner/agents/pool/pool.ts';
import { ChangeRecorder } from '../../../services/agent-runner/runs/evidence.ts';
import { Run } from '../../../services/agent-runner/runs/run.ts';
import { openLog } from '../../../shared/runtime/log.ts';
import { createScrubber, loadConfig } from '../../support/config.ts';
import { createAgent } from '../../support/fakes/agent.ts';
import { makeHome } from '../../support/home.ts';
import { oneShot } from './agents/cli/cli.ts';

const HOUR = 3600_000;

function openPool(slugs) {
  const home = makeHome();
  const scrubber = createScrubber([]);
  home.writeConfig({ workspaces: slugs.map((slug) => ({ slug, path: home.makeWorkspace(slug) })) });
  const service = { home, config: loadConfig(home), scrubber, log: openLog(home, 'test', scrubber) };
  const pool = new AgentPool({ ...service, channels: [], containment: { state: 'off' } });
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout', 'Date', 'performance'] });
  onTestFinished(async () => {
    vi.useRealTimers();
    await pool.close();
    home.remove();
  });
  return { home, pool, service };
}

it('ends an idle agent, but neither a busy one nor the one used last', async () => {
  const slugs = ['busy', 'idle', 'last'];
  const { home, pool } = openPool(slugs);
  home.writePreset(createAgent(join(home.base, 'agent')).preset);

  const agents = {};
  const use = async (slug) => {
    const ends = slug === 'busy' ? new Promise(() => {}) : Promise.resolve();
    return (await pool.lease({ workspace: slug, agent: 'scripted', session: slug }, ends)).agent;
  };
  for (const slug of slugs) agents[slug] = await use(slug);
  await agents.last.prepare();
  vi.advanceTimersByTime(HOUR);
  vi.useRealTimers();
  await agents.idle.gone;
  expect(await use('busy')).toBe(agents.busy);
  expect(await use('last')).toBe(agents.last);
  expect(await use('idle')).not.toBe(agents.idle);
});

it('takes the CLI route at once after an adapter has hung, until its preset changes or some time passes', async () => {
  const { home, pool } = openPool(['shop']);
  const preset = (seconds) => ({ id: 'mute', acp: { command: 'sleep', args: [seconds] }, cli: oneShot(home).route() });
  const wanted = { workspace: 'shop', agent: 'mute', session: 'one' };
  home.writePreset(preset('300'));
  const failure = pool.lease(wanted, new Promise(() => {})).catch((error) => error);
  while (!vi.getTimerCount()) await new Promise(setImmediate);
  vi.advanceTimersByTime(90_000);
  const { message } = await failure;
  await pool.end('shop');
  expect(pool.specFor(wanted)).toMatchObject({ route: 'cli', fallbackReason: message, consentReason: { why: 'cli' } });

  home.writePreset(preset('301'));
  expect(pool.specFor(wanted).route).toBe('acp');
  home.writePreset(preset('300'));
  expect(pool.specFor(wanted).route).toBe('cli');
  vi.advanceTimersByTime(HOUR);
  expect(pool.specFor(wanted).route).toBe('acp');
});

it('lets old sessions go, but never the one that is at work', async () => {
  const { home, pool } = openPool(['shop']);
  vi.useRealTimers();
  home.writePreset(createAgent(join(home.base, 'agent')).preset);
  const wanted = (session) => ({ workspace: 'shop', agent: 'scripted', session });
  let finish;
  const turn = new Promise((resolve) => {
    finish = resolve;
  });
  const { session, spec } = await pool.lease(wanted('working'), turn);
  const close = vi.spyOn(session, 'close');
  for (const other of ['a', 'b', 'c', 'd']) await pool.reopen(wanted(other), spec);
  expect(close).not.toHaveBeenCalled();
  finish();
  await vi.waitFor(() => expect(close).toHaveBeenCalled());
});

it("does not count a wait for a person toward a run's limit", () => {
  const { service } = openPool(['shop']);
  const facts = [];
  const link = { say: async (fact) => facts.push(fact) };
  const run = new Run(
    service,
    link,
    new ChangeRecorder(service, link),
    { run: 'r', session: 's', workspace: 'shop' },
    { onEnd() {} },
  );
  vi.advanceTimersByTime(service.config.limits.runMinutes * 60_000 - 2);
  void run.requests.permit({ digest: 'd' }, new AbortController().signal);
  vi.advanceTimersByTime(HOUR);
  expect(run.requests.decide(facts[0].id, 'd', 'allow')).toBe(true);
  vi.advanceTimersByTime(1);
  expect(run.hasEnded).toBe(false);
  vi.advanceTimersByTime(1);
  expect(run.hasEnded).toBe(true);
});
