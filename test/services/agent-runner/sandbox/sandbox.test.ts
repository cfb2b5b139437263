// When the runner puts an agent in its sandbox, and what it says when it cannot.
import { describe, expect, it, onTestFinished } from 'vitest';
import { placeOf } from '../../../../services/agent-runner/sandbox/sandbox.ts';
import { SandboxSection } from '../../../../shared/presets/sandbox-section.ts';
import { startRunner } from '../rig.ts';

const section = {
  tools: ['Shell'],
  leaveField: 'outside',
  hostRequest: { tool: 'Network', field: 'host' },
  meta: { confined: true },
};
const wish = { folders: [] };

async function start(options) {
  const runner = await startRunner(options);
  onTestFinished(() => runner.close());
  return runner;
}

it.each([
  ['confined', 'Shell', { command: 'make' }],
  ['confined', 'Shell', { command: 'make', outside: false }],
  ['leaves', 'Shell', { command: 'make', outside: true }],
  ['leaves', 'Shell', { command: 'make', outside: 'false' }],
  ['unconfined', 'Shell', { command: 'make', alsoAllow: ['example.com'] }],
  ['unconfined', 'Shell', {}],
  ['unconfined', 'mcp__own__Shell', { command: 'make' }],
  ['unconfined', undefined, { command: 'make' }],
  ['unconfined', 'Fetch', { host: 'example.com' }],
  [{ host: 'example.com' }, 'Network', { host: 'example.com' }],
])('the place is %j for the tool %s with %j', (place, name, rawInput) => {
  expect(placeOf(SandboxSection.parse(section), { kind: 'execute', name, rawInput })).toEqual(place);
});

describe('a run that asks for the sandbox', () => {
  const agentStarts = (runner) => runner.logs().match(/agent started/g).length;

  it('restarts the agent only if the wish has changed', async () => {
    const runner = await start({ acp: { sandbox: section } });
    const startsSoFar = [];
    for (const sandbox of [wish, wish, { folders: [runner.home.base] }, undefined]) {
      await runner.start([{ say: 'Done.' }], { sandbox }).ended();
      startsSoFar.push(agentStarts(runner));
    }
    expect(startsSoFar).toEqual([1, 1, 2, 3]);
    expect(runner.all('run.unconfined')).toEqual([]);
    expect(await runner.order({ type: 'sandbox.check', workspace: 'shop', agent: 'scripted' })).toEqual({
      type: 'sandbox',
    });
  });

  it.each([
    ['an agent that has none', undefined, /has no sandbox/],
    [
      'a missing program',
      { ...section, needs: { [process.platform]: ['no-such-program'] } },
      /needs no.*such.*program/,
    ],
    ['another operating system', { ...section, needs: {} }, /operating system/],
  ])('goes on without it and says why, for %s', async (_, sandbox, why) => {
    const runner = await start({ acp: { sandbox } });
    await runner.start([{ say: 'Done.' }]).ended();
    const run = runner.start([{ say: 'Done.' }], { sandbox: wish });
    expect((await run.fact('run.unconfined')).text).toMatch(why);
    expect((await run.ended()).outcome).toBe('done');
    expect(agentStarts(runner)).toBe(1);
    expect((await runner.order({ type: 'sandbox.check', workspace: 'shop', agent: 'scripted' })).problem).toMatch(why);
  });
});
