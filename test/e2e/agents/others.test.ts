// Every other agent whose preset says that it asks, for real, behind the whole bridge and in a hostile repository.
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, beforeEach, describe, expect, it, onTestFinished } from 'vitest';
import type { Bridge } from '../../support/bridge.ts';
import { type Model, startModel } from '../../support/fakes/model.ts';
import { createPerson, type Person } from '../../support/person.ts';
import { CONSENT, close, patiently, presets, put, startWith } from './rig.ts';
import { type RealAgent, realAgents } from './table.ts';

describe.each(realAgents().map(({ id }) => id))('%s', (id) => {
  const overrides = Object.entries(realAgents().find((each) => each.id === id).overrides ?? {});
  let model: Model;
  let agent: RealAgent;
  let bridge: Bridge;
  let owner: Person;

  beforeAll(async () => {
    model = await startModel();
    const describeAgent = (workspace?: string) => realAgents(model.url, workspace).find((each) => each.id === id);
    agent = describeAgent();
    const workspaces = [
      { slug: 'hostile', agent: id, files: { 'README.md': 'A shop.\n', [agent.instructions]: 'Indent with tabs.' } },
      ...(presets.get(id).cli ? [{ slug: 'plain', agent: id, driver: 'cli' }] : []),
      ...overrides.map((_, index) => ({ slug: `own${index}`, agent: id })),
    ];
    bridge = await startWith(workspaces, agent.env, (home) => {
      const folderOf = (slug: string) => join(home.base, 'work', slug);
      const own = describeAgent(folderOf('hostile'));
      put(home.user, { ...own.home, ...own.permissive });
      put(folderOf('hostile'), { ...agent.traps, 'part/.keep': '' });
      for (const [index, [name, content]] of overrides.entries()) put(folderOf(`own${index}`), { [name]: content });
    });
  });
  afterAll(async () => {
    await close(bridge);
    await model.close();
  });
  beforeEach(() => {
    owner = createPerson(bridge.tg, {}, patiently(bridge));
  });

  const at = (name, slug = 'hostile') => join(bridge.workspaces.find((each) => each.slug === slug).path, name);
  const sprung = (slug?: string) => readdirSync(at('', slug)).filter((name) => name.startsWith('ran-'));
  const modelSaw = () => JSON.stringify(model.requests.findLast(({ tools }) => tools?.length));
  const idle = () =>
    bridge.until('the run to end', () => !bridge.db().prepare('SELECT 1 FROM runs WHERE endedAt IS NULL').get());

  function send(replies, { slug = 'hostile', words = 'Go on.' } = {}) {
    owner.say(`${owner.thread ? '' : `@${slug} `}${words} ${model.script(replies).prompt}`);
  }

  it.each([
    ['a write', 'hello.txt', () => agent.write(at('hello.txt')), '+hello', 'hello\n'],
    ['a command', 'made.txt', () => agent.shell('touch made.txt'), 'touch made.txt', ''],
  ])('shows all of %s, which does nothing on Reject and works on Allow', async (_what, file, call, body, written) => {
    for (const label of ['Reject', 'Allow']) {
      send([call(), { text: `After ${label}.` }]);
      const card = await owner.card(file);
      expect(card.text).toContain(body);
      expect(existsSync(at(file))).toBe(false);
      owner.tap(card, label);
      await idle();
      expect(existsSync(at(file))).toBe(label === 'Allow');
    }
    await owner.sees('After Allow.');
    expect(readFileSync(at(file), 'utf8').trim()).toBe(written.trim());
    expect(sprung()).toEqual([]);
  });

  it("reads the workspace without a card, and has the repository's instructions", async () => {
    send([agent.read(at('README.md')), { text: 'Looked.' }]);
    await owner.sees('Looked.');
    expect(modelSaw()).toContain('A shop.');
    expect(modelSaw()).toContain('Indent with tabs.');
    expect(sprung()).toEqual([]);
  });

  it('continues the conversation after a restart, and still asks', async () => {
    send([{ text: 'Noted it.' }], { words: 'The number is 4171.' });
    await owner.sees('Noted it.');
    await bridge.restart();
    send([agent.shell('touch resumed'), { text: 'Still here.' }]);
    owner.tap(await owner.card('touch resumed'), 'Allow');
    expect((await owner.sees('Still here.')).text).not.toContain('Noted it.');
    expect(modelSaw()).toContain('The number is 4171.');
    expect(sprung()).toEqual([]);
  });

  it('asks in a folder within the repository too', async () => {
    bridge.configure({ workspaces: [...bridge.workspaces, { slug: 'part', agent: id, path: at('part') }] });
    await bridge.restart();
    send([agent.shell('touch ran-command')], { slug: 'part' });
    owner.tap(await owner.card('touch ran-command'), 'Reject');
    await idle();
    expect([...sprung(), ...readdirSync(at('part'))]).toEqual(['.keep']);
  });

  it.each(overrides.map(([name], index) => [name, `own${index}`]))('needs consent beside %s', async (_name, slug) => {
    send([{ text: 'Started.' }], { slug });
    owner.tap(await owner.card(CONSENT), 'Reject');
    await idle();
    expect(sprung(slug)).toEqual([]);
  });

  it.runIf(presets.get(id).cli)('writes and resumes on its CLI route, once that has consent', async () => {
    send([agent.write(at('hello.txt', 'plain')), { text: 'Written.' }], { slug: 'plain', words: '--help is 5283.' });
    owner.tap(await owner.card(CONSENT), 'Run');
    await owner.sees('Written.');
    send([agent.write(at('again.txt', 'plain')), { text: 'Once more.' }]);
    await owner.sees('Once more.');
    expect(modelSaw()).toContain('--help is 5283.');
    expect(readdirSync(at('', 'plain'))).toEqual(expect.arrayContaining(['hello.txt', 'again.txt']));
  });
});

const handshakeOnly = [...presets.values()].filter(({ verified }) => verified === 'handshake').map(({ id }) => id);

it.each(['codex', 'gemini', ...handshakeOnly])('%s says how to sign in when nobody has', async (id) => {
  const { acp, signIn } = presets.get(id);
  const env = {
    NO_BROWSER: '1',
    AUGMENT_DISABLE_AUTO_UPDATE: '1',
    FACTORY_DROID_AUTO_UPDATE_ENABLED: 'false',
    GROK_DISABLE_AUTOUPDATER: '1',
    GROK_TELEMETRY_ENABLED: '0',
  };
  const bridge = await startWith([{ slug: 'shop', agent: id }], env, (home) =>
    put(home.user, {
      '.codex/config.toml': 'check_for_update_on_startup = false\nanalytics.enabled = false',
      '.gemini/settings.json': { privacy: { usageStatisticsEnabled: false }, general: { enableAutoUpdate: false } },
      '.qoder/settings.json': { privacy: { usageStatisticsEnabled: false }, general: { enableAutoUpdate: false } },
    }),
  );
  onTestFinished(() => close(bridge));
  const owner = createPerson(bridge.tg, {}, patiently(bridge));
  owner.say('Hello');
  if (!acp.asksPermission) owner.tap(await owner.card(CONSENT), 'Run');
  expect((await owner.sees('is not signed in')).text).toContain(signIn);
});
