// The real runner process, with the test in the gateway's place on the real wire.

import { join } from 'node:path';
import { newId } from '../../../shared/base/ids.ts';
import { createAgent } from '../../support/fakes/agent.ts';
import { playGateway } from '../../support/gateway-side.ts';
import { makeHome } from '../../support/home.ts';
import { createServices } from '../../support/services.ts';
import { until } from '../../support/until.ts';

const PEER = 'agent-runner';

export async function startRunner({ workspaces = { shop: {} }, config = {}, env = {}, agent: options, acp } = {}) {
  const home = makeHome();
  const services = createServices(home, { ...home.env, ...(typeof env === 'function' ? env(home) : env) });
  const patience = { explain: () => `${JSON.stringify(facts.slice(-8)).slice(0, 4000)}\n${services.logs()}` };
  const agent = createAgent(join(home.base, 'agent'), options, patience);
  const entries = Object.entries(workspaces).map(([slug, { files, ...entry }]) => ({
    slug,
    path: home.makeWorkspace(slug, files),
    ...entry,
  }));
  home.writeConfig({ workspaces: entries, ...config });
  home.writePreset({ ...agent.preset, acp: { ...agent.preset.acp, ...acp } });

  const wait = (what, probe) => until(what, probe, patience);
  const gateway = await playGateway(home, PEER, wait);
  const { facts, signals: previews, order } = gateway;
  await services.start(PEER);

  const all = (type, fields = {}) =>
    facts.filter((fact) => fact.type === type && Object.entries(fields).every(([key, value]) => fact[key] === value));
  const fact = (type, fields, index = 0) => wait(`the fact ${type}`, () => all(type, fields)[index]);

  const decide = ({ id, request }, decision) => order({ type: 'decide', id, digest: request.digest, decision });

  const follow = (run) => ({
    id: run,
    fact: (type, index) => fact(type, { run }, index),
    all: (type) => all(type, { run }),
    ended: () => fact('run.ended', { run }),
    previews: () => previews.filter((preview) => preview.run === run),
    cancel: () => order({ type: 'cancel', run }),
  });

  /** Starts a run of these steps, or of this prompt. A session that has been opened is continued. */
  function start(steps, { session = newId(), ...fields } = {}) {
    const task = typeof steps === 'string' ? { prompt: steps } : agent.script(steps);
    const run = newId();
    const agentSession = all('session.opened', { session }).at(-1)?.agentSession;
    const site = { workspace: entries[0].slug, agent: 'scripted' };
    void order({ type: 'start', ...site, run, session, agentSession, prompt: task.prompt, ...fields });
    return { ...task, ...follow(run), session };
  }

  return {
    home,
    agent,
    facts,
    previews,
    disk: gateway.disk,
    path: (slug = entries[0].slug) => entries.find((entry) => entry.slug === slug).path,
    until: wait,
    all,
    fact,
    order,
    decide,
    follow,
    start,
    logs: services.logs,
    pid: () => services.pid(PEER),
    stop: (signal) => services.stop(PEER, signal),
    boot: () => services.start(PEER),
    async close() {
      await services.stop(PEER);
      await services.close();
      gateway.close();
      home.remove();
    },
  };
}
