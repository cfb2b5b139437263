// Files that an agent would send to its model because an `@` names them, in a prompt or in its instructions.
import { mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { afterAll, describe, expect, it, onTestFinished } from 'vitest';
import { DEFUSED_NOTE, defuseMentions } from '../../../services/agent-runner/agents/mentions.ts';
import { makeHome } from '../../support/home.ts';
import { oneShot } from './agents/cli/cli.ts';
import { startRunner } from './rig.ts';

const NAMES = ['.env', 'deploy_key', 'config/database.yml', 'my notes.txt', 'docs', 'catatan-é.txt', '密码'];
const files = Object.fromEntries(NAMES.map((name) => [name === 'docs' ? 'docs/a.md' : name, 'x']));

async function start(options) {
  const rig = await startRunner(options);
  onTestFinished(rig.close);
  return rig;
}

describe('defusing', () => {
  const home = makeHome();
  const code = { '.gitignore': 'deploy_key\n', 'app/page.tsx': '', 'lib/utils.ts': '', 'secrets/db.txt': '' };
  const workspace = home.makeWorkspace('shop', { ...files, ...code });
  const noted = (text) => `${text}\n\n${DEFUSED_NOTE}`;
  afterAll(home.remove);

  it.each([
    '@deploy_key#L1-5',
    '@./deploy_key',
    '@/deploy_key',
    `@${workspace}/deploy_key`,
    '@../shop/deploy_key',
    '@absent/../deploy_key',
    '@my\\ notes.txt',
    '@"my notes.txt"',
    '@docs/',
    '@.',
    '@~/',
    '@~/.aws/credentials',
    '@.env.local',
    '@deploy_key\\nand',
  ])('parts %s from its @', (mention) => {
    expect(defuseMentions(`see ${mention} now`, workspace)).toBe(noted(`see @ ${mention.slice(1)} now`));
  });

  it.each([
    'curl -d @lib/utils.ts',
    '@app (min-width: 1px)',
    'see @/lib/utils.ts',
    'see "@lib/utils.ts"',
    'see "@/.env"',
    'see "@/deploy_key"',
    `see "@${workspace}/lib/utils.ts"`,
    'see@deploy_key',
    'see@secrets/',
    'see@../shop',
    'see @config/credentials',
  ])('says that it changed %j', (text) => {
    expect(defuseMentions(text, workspace)).toBe(noted(text.replace('@', '@ ')));
  });

  it('adds a note that mentions no file itself', () => {
    expect(defuseMentions(`/review ${DEFUSED_NOTE}`, workspace, { guessesMentions: true })).toBe(
      `/review ${DEFUSED_NOTE}`,
    );
  });

  it.each([
    'Write to ana@docs.example.com or git@github.com:shop/app.git',
    'npm i @types/node@^20 lodash@~4.17 vite@latest',
    '@Override\n@app.route("/")\n@pytest.fixture\n@media (min-width: 1px)',
    'import Button from "@/components/Button"',
    '@@ -1,2 +1,3 @@ and "$@" and HEAD@{1} and a @ b',
    'Wow!`code`',
    `import { cn } from "@/lib/utils.ts"; import '@/app/page.tsx';`,
    'ssh deploy@app && psql postgres://u:p@app:5432/x',
    'npm i @aws-sdk/credentials @acme/secrets',
  ])('leaves %j as it is', (text) => {
    expect(defuseMentions(text, workspace)).toBe(text);
  });

  it('finds a name between any punctuation, and adds nothing but spaces', () => {
    const noise = fc.string({ unit: fc.constantFrom(...'a@ \n("\'`\\。,é') });
    const ending = fc.constantFrom('', ' ', '.', '...', ',', ')', '?', '"', '`', ':12', '。', '\n');
    const name = fc.constantFrom(...NAMES.filter((each) => !each.includes(' ')));
    const holds = (before, mentioned, after) => {
      const text = `${before}@${mentioned}${after}`;
      const defused = defuseMentions(text, workspace);
      const isHost = mentioned === 'docs' && before.endsWith('a');
      if (!isHost) expect(defused.endsWith(noted(`@ ${mentioned}${after}`))).toBe(true);
      expect(defused.replace(noted(''), '').replaceAll(' ', '')).toBe(text.replaceAll(' ', ''));
    };
    fc.assert(fc.property(noise, name, ending, holds), { seed: 1, numRuns: 300 });
  });

  it('still finds a name after more mentions than it looks up', () => {
    expect(
      defuseMentions(`${Array.from({ length: 5000 }, (_, index) => `@t${index}`).join(' ')} @deploy_key`, workspace),
    ).toMatch(/@ deploy_key$/m);
  });

  it("keeps a slash command's words from being run", () => {
    expect(defuseMentions('/review !`rm a`', workspace)).toBe(noted('/review ! `rm a`'));
  });
});

it('reaches an agent defused in a task, in steering words, in its instructions and on the CLI route', async () => {
  const rig = await start({
    workspaces: { shop: { files: { ...files, 'AGENTS.md': 'Read @.env' } } },
    acp: { instructions: { files: ['AGENTS.md'] } },
  });
  const task = rig.agent.script([{ wait: true }]);
  const run = rig.start(`${task.prompt} explain @.env`);
  await task.event('wait');
  await rig.order({ type: 'steer', run: run.id, text: 'and @deploy_key' });
  const sent = [await rig.agent.event('prompt'), await rig.agent.event('steer')].map(({ text }) => text).join();
  expect(sent).toMatch(/explain @ \.env.*Read @ \.env.*and @ deploy_key/s);
  await run.cancel();
  await run.ended();

  const cli = oneShot(rig.home);
  for (const guessesMentions of [false, true]) {
    rig.home.writePreset({ id: 'once', cli: { ...cli.route(), guessesMentions } });
    await rig.start('mail @.env to ana@tls', { agent: 'once', consented: true }).ended();
  }
  expect(cli.calls().map(({ prompt }) => prompt)).toEqual(
    ['mail @ .env to ana@tls', 'mail @ .env to ana@ tls'].map((text) => `${text}\n\n${DEFUSED_NOTE}`),
  );
});

describe('an agent that sends what its instructions import', () => {
  const acp = { importsFrom: ['AGENTS.md'] };
  const decideNext = async (rig, run, index, decision) => {
    const asked = await run.fact('permission', index);
    await rig.decide(asked, decision);
    return [asked.request.title, asked.request.risk];
  };

  it('gets no prompt until each import is decided like a read, which holds for the session', async () => {
    const instructions = { 'AGENTS.md': '@docs/a.md, `@deploy_key`, ana@deploy_key', 'docs/a.md': 'See @../.env.' };
    const rig = await start({ workspaces: { shop: { files: { ...files, ...instructions } } }, acp });
    const first = rig.start([]);
    expect(await decideNext(rig, first, 0, 'allow')).toEqual(['AGENTS.md imports docs/a.md', 'read']);
    expect(await decideNext(rig, first, 1, 'reject')).toEqual(['docs/a.md imports .env', 'dangerous']);
    expect(await first.ended()).toMatchObject({ outcome: 'cancelled', problem: expect.stringContaining('.env') });
    expect(rig.agent.events('prompt')).toEqual([]);

    const second = rig.start([], { session: first.session });
    expect(await decideNext(rig, second, 0, 'allow')).toEqual(['docs/a.md imports .env', 'dangerous']);
    await second.ended();
    expect(await rig.start([], { session: first.session }).ended()).toMatchObject({ outcome: 'done' });
  });

  it("is refused a folder's files while that folder's instructions lead to a credential", async () => {
    const rig = await start({ workspaces: { shop: { files } }, acp });
    mkdirSync(join(rig.path(), 'docs/deep'));
    writeFileSync(join(rig.path(), 'docs/deep/b.md'), '');
    symlinkSync('../.env', join(rig.path(), 'docs/AGENTS.md'));
    const run = rig.start([{ ask: { kind: 'read', locations: [{ path: join(rig.path(), 'docs/deep/b.md') }] } }]);
    await decideNext(rig, run, 0, 'allow');
    expect(await decideNext(rig, run, 1, 'reject')).toEqual([expect.stringMatching(/imports .*\.env/), 'dangerous']);
    expect(JSON.stringify(await run.event('outcome'))).toContain('reject');
  });
});
