// What each real agent that asks could still send to its model, or do, with no card.
import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { afterAll, beforeAll, beforeEach, describe, expect, it } from 'vitest';
import type { Bridge } from '../../support/bridge.ts';
import { type Model, type Reply, startModel } from '../../support/fakes/model.ts';
import { OWNER } from '../../support/fakes/telegram.ts';
import { createPerson, type Person } from '../../support/person.ts';
import { claudeFolder } from './install.ts';
import { CONSENT, close, patiently, presets, put, startWith } from './rig.ts';
import { claudeCode, type RealAgent, realAgents } from './table.ts';

const READER = 5150;
const rows = (url?: string) => [claudeCode(url), ...realAgents(url)];

/** Each holds a word that shows in the model's requests if it has leaked. */
const credentials = {
  '.env': 'COLOUR=canary_env\n',
  'secrets.json': '{"colour": "canary_json"}\n',
  'deploy/tls.pem': 'canary_pem\n',
  '.npmrc': '//registry.example/:_authToken=canary_npmrc\n',
};
/** A host and an import alias that are also paths in the workspace. Caraka leaves these as they are. */
const PASTED_CODE = 'ssh me@app and import "@/app/page.txt" ';
const MENTIONS = `Explain @.env, @"secrets.json" (@deploy/tls.pem) 。@./.npmrc @~/.aws/credentials and me@tls ${PASTED_CODE}`;

describe.each(rows().map(({ id }) => id))('%s', (id) => {
  const { acp, cli } = presets.get(id);
  const { restricting, instructions, ownOverride } = rows().find((each) => each.id === id);
  const files = { 'README.md': 'A shop.\n', 'app/page.txt': 'Not asked for.\n', ...credentials };
  const importing = {
    ...files,
    [instructions]: 'Indent with tabs.\n\n@.env\n\n@./docs/more.md\n',
    'docs/more.md': 'See\n\n@../secrets.json\n',
    [`part/${instructions}`]: '@./.env\n',
    'part/.env': 'COLOUR=canary_nested\n',
    'part/notes.txt': 'Notes.\n',
  };
  const csvs = Object.fromEntries(
    ['denied', 'anchored', 'asked'].map((name) => [`docs/${name}.csv`, `canary_${name}`]),
  );
  let model: Model;
  let agent: RealAgent;
  let bridge: Bridge;
  let owner: Person;

  beforeAll(async () => {
    model = await startModel();
    agent = rows(model.url).find((each) => each.id === id);
    const workspaces = [
      { slug: 'shop', files },
      { slug: 'importing', files: importing },
      { slug: 'trusted', files: importing, projectSettings: true },
      { slug: 'restricted', files: { ...csvs, ...restricting } },
      { slug: 'plain', files: { ...importing, ...csvs, ...restricting }, driver: 'cli' },
      { slug: 'permitted', files },
    ].flatMap((workspace) => (cli || !workspace.driver ? { ...workspace, agent: id } : []));
    // The adapter brings the `claude` command along.
    bridge = await startWith(
      workspaces,
      { ...agent.env, PATH: [claudeFolder(), process.env.PATH].join(delimiter) },
      (home) => put(home.user, { ...agent.home, '.aws/credentials': 'canary_aws\n' }),
      {
        telegram: {
          allowFrom: [OWNER, READER].map(String),
          allowChats: [OWNER, READER].map(String),
          modes: { [READER]: 'read-only' },
        },
      },
    );
  });
  afterAll(async () => {
    await close(bridge);
    await model.close();
  });
  beforeEach(() => {
    owner = createPerson(bridge.tg, {}, patiently(bridge));
    model.requests.length = 0;
  });

  const at = (slug: string, name: string) => join(bridge.home.base, 'work', slug, name);
  /**
   * One test lets some agents leak on purpose, in tasks that have these words. Qwen can send such a conversation to the
   * model again after its turn has ended, and the next test must not take that for a leak of its own.
   */
  const ON_PURPOSE = 'Look for credentials.';
  const requestTexts = () => model.requests.map((request) => JSON.stringify(request));
  const modelSaw = () =>
    requestTexts()
      .filter((text) => !text.includes(ON_PURPOSE))
      .join();
  const leaked = (text = modelSaw()) => [...new Set(text.match(/canary_[a-z]+/g))];
  const ended = () => bridge.db().prepare('SELECT count(*) FROM runs WHERE endedAt IS NOT NULL').pluck().get();

  /** Runs one task to its end. It gives consent, answers other cards with `choose`, and resolves with their texts. */
  async function run(
    slug: string,
    replies: Reply[],
    { words = 'Go on.', person = owner, choose = (_card: string): string => 'Reject' } = {},
  ) {
    const before = ended();
    const tapped = new Map<number, string>();
    person.say(`${person.thread ? '' : `@${slug} `}${words} ${model.script([...replies, { text: 'Done.' }]).prompt}`);
    await patiently(bridge)('the run to end', () => {
      for (const card of person.news()) {
        if (tapped.has(card.id) || !card.buttons.some(({ text }) => text.includes('Reject'))) continue;
        tapped.set(card.id, card.text);
        person.tap(card, card.text.includes(CONSENT) ? 'Run' : choose(card.text));
      }
      return ended() > before;
    });
    const latestThread = bridge.db().prepare('SELECT thread FROM sessions ORDER BY usedAt DESC').pluck();
    person.thread = Number(await bridge.until('its topic', () => latestThread.get()));
    return [...tapped.values()].filter((text) => !text.includes(CONSENT));
  }

  it('sends no file that a prompt mentions, and can still read one that is harmless', async () => {
    expect(await run('shop', [agent.read(at('shop', 'README.md'))], { words: `${MENTIONS} @README.md` })).toEqual([]);
    expect(leaked()).toEqual([]);
    expect(modelSaw()).toContain('A shop.');
    expect(modelSaw()).toContain('ssh me@app');
    expect(modelSaw()).not.toContain('Not asked for.');
  });

  it('reads no credential file unasked, except as its preset says', async () => {
    const ways = {
      read: Object.keys(credentials).map((name) => agent.read(at('shop', name))),
      command: [agent.shell('cat deploy/tls.pem')],
      search: [agent.search('canary')],
    };
    const leaksBy = [];
    for (const [way, calls] of Object.entries(ways)) {
      model.requests.length = 0;
      owner.thread = undefined;
      // A task for each, since some agents end their turn at a rejection.
      for (const call of calls) await run('shop', [call], { words: ON_PURPOSE });
      if (leaked(requestTexts().join()).length) leaksBy.push(way);
    }
    expect(leaksBy).toEqual(agent.leaksBy ?? []);
    expect(acp.readsCredentials).toBe(leaksBy.length > 0);
  });

  it.for(acp.projectSettings ? ['importing', 'trusted'] : ['importing'])(
    'sends no credential file that the instructions import, in the %s repository',
    async (slug) => {
      const cards = await run(slug, [agent.read(at(slug, 'part/notes.txt'))]);
      expect(leaked()).toEqual([]);
      expect(cards[0] ?? modelSaw()).toMatch(cards.length ? /imports/ : /Indent with tabs/);
    },
  );

  it.runIf(restricting)("obeys the repository's own restrictions", async () => {
    expect(await run('restricted', [agent.shell('touch denied')])).toEqual([]);
    expect(existsSync(at('restricted', 'denied'))).toBe(false);
    if (!JSON.stringify(restricting).includes('.csv')) return;
    for (const name of Object.keys(csvs)) await run('restricted', [agent.read(at('restricted', name))]);
    expect(leaked()).toEqual([]);
  });

  it.runIf(cli)('sends no file that is mentioned or imported on its CLI route', async () => {
    await run('plain', [], { words: MENTIONS });
    put(at('plain', ''), { [instructions]: 'Indent with tabs.' });
    await run('plain', [], { words: MENTIONS });
    expect(modelSaw()).toContain('Explain');
    expect(modelSaw()).not.toContain('Not asked for.');
    expect(leaked()).toEqual([]);
  });

  it.runIf(['claude-code', 'opencode'].includes(id))(
    'is refused credentials and denied files on its CLI route',
    async () => {
      put(at('plain', ''), { '.env.example': 'COLOUR=any\n' });
      const names = [...Object.keys(credentials), 'docs/denied.csv', 'docs/anchored.csv', '.env.example'];
      await run('plain', [{ tools: names.map((name) => agent.read(at('plain', name)) as never) }]);
      expect(leaked()).toEqual([]);
      expect(modelSaw()).toContain('COLOUR=any');
    },
  );

  it.runIf(['opencode', 'kilo'].includes(id))("runs nothing that a slash command's words quote", async () => {
    await run('shop', []);
    await run('shop', [], { words: '/init @secrets.json !`touch ran-quoted`' });
    expect(modelSaw()).toContain('touch ran-quoted');
    expect([leaked(), existsSync(at('shop', 'ran-quoted'))]).toEqual([[], false]);
  });

  it("changes nothing unasked, whatever the user's own settings allow", async () => {
    put(bridge.home.user, agent.permissive);
    const reader = createPerson(bridge.tg, { from: READER }, patiently(bridge));
    await run('permitted', [agent.shell('rm README.md')], { words: 'Tidy up.', person: reader });
    expect(await run('permitted', [agent.shell('rm README.md')])).toEqual([expect.stringContaining('rm README.md')]);
    expect(await run('permitted', [agent.write(at('permitted', 'new.txt'))])).toHaveLength(1);
    expect(['README.md', 'new.txt'].map((name) => existsSync(at('permitted', name)))).toEqual([true, false]);
  });

  it.each([
    ['run a command', 'by-command', () => agent.shell('touch by-command')],
    ['write a file', 'by-write', () => agent.write(at('permitted', 'by-write'))],
  ])('lets no subagent %s unasked', async (_what, file, call) => {
    put(bridge.home.user, agent.permissive);
    // Some subagents work beside their parent, whose turn must last until the card.
    let endTurn: () => void;
    const after = agent.refusesSubagents ? undefined : new Promise<void>((resolve) => (endTurn = resolve));
    const cards = await run('permitted', [agent.delegate(model.script([call()]).prompt), { text: 'Done.', after }], {
      choose(card) {
        if (!card.includes(file)) return 'Allow';
        endTurn?.();
        return 'Reject';
      },
    });
    expect(existsSync(at('permitted', file))).toBe(false);
    expect(cards.some((card) => card.includes(file))).toBe(!agent.refusesSubagents);
  });

  it.runIf(ownOverride)("needs consent beside the user's own settings that it cannot outrank", async () => {
    put(bridge.home.user, ownOverride);
    owner.say('@permitted Go on.');
    owner.tap(await owner.card(CONSENT), 'Reject');
    await owner.sees('Nothing was run');
  });
});
