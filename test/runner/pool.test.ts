import { join } from 'node:path';
import { expect, it, onTestFinished, vi } from 'vitest';
import { AgentPool } from '../../services/agent-runner/agents/pool.ts';
import { loadConfig } from '../../shared/config/load.ts';
import { openLog } from '../../shared/log.ts';
import { createScrubber } from '../../shared/scrub.ts';
import { createAgent } from '../fakes/agent.ts';
import { makeHome } from '../support/home.ts';

const HOUR = 3600_000;

it('ends an idle agent, but neither a busy one nor the one used last', async () => {
  const home = makeHome();
  const slugs = ['busy', 'idle', 'last'];
  const scrubber = createScrubber([]);
  home.writeConfig({ workspaces: slugs.map((slug) => ({ slug, path: home.makeWorkspace(slug) })) });
  home.writePreset(createAgent(join(home.base, 'agent')).preset);
  const pool = new AgentPool({ home, config: loadConfig(home), scrubber, log: openLog(home, 'test', scrubber) });
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
  onTestFinished(async () => {
    vi.useRealTimers();
    await pool.close();
    home.remove();
  });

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
