// Agents starting, failing, running away and ending.
import { existsSync, mkdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { delimiter, join, resolve } from 'node:path';
import { describe, it } from 'vitest';
import { blobText } from '../../support/blobs.ts';
import { shell } from '../../support/fakes/agent.ts';
import { isAlive } from './processes.ts';
import { startRunner } from './rig.ts';

const test = (name, options, body) =>
  it.concurrent(name, async ({ expect, onTestFinished }) => {
    const rig = await startRunner(options);
    onTestFinished(() => rig.close());
    await body(rig, expect);
  });

const WARM = { type: 'warm', workspace: 'shop', agent: 'scripted' };
const allGone = (rig, pids) => rig.until(`${pids} to end`, () => !pids.some(isAlive));

describe('starting', () => {
  test('warms an agent and a spare session, and makes another once that is used', {}, async (rig, expect) => {
    expect(rig.agent.events()).toEqual([]);
    await rig.order(WARM);
    const spare = await rig.agent.event('new');
    await rig.order(WARM);
    expect((await rig.start([]).event('prompt')).sessionId).toBe(spare.sessionId);
    await rig.agent.event('new', 1);
    expect(rig.agent.events('start')).toHaveLength(1);
  });

  test('keeps a cancel that comes while the agent starts', { agent: { held: true } }, async (rig, expect) => {
    const run = rig.start([{ say: 'Never.' }]);
    await rig.agent.event('start');
    await run.cancel();
    rig.agent.configure({});
    expect((await run.ended()).outcome).toBe('cancelled');
    expect((await rig.start([], { session: run.session }).ended()).outcome).toBe('done');
    expect(run.events()).toEqual([]);
    expect(rig.all('session.opened')).toMatchObject([{ lost: false }]);
  });

  const secret = '7100000001:AAHdqTcvCH1vGWJxfSeofSAs0K5PALDsaw1';
  const ours = {
    CARAKA_TELEGRAM_TOKEN: secret,
    COPY: `bot${secret}`,
    PM2_HOME: '/pm2',
    pm_id: '1',
    npm_execpath: '/npm',
  };
  const theirs = {
    EDITOR: 'vi',
    database_url: 'shop.db',
    https_proxy: 'http://127.0.0.1:1',
    npm_config_cache: '/cache',
  };
  const options = { env: { ...ours, ...theirs }, acp: { env: { LEVEL: 3 } } };
  test("gives an agent the user's environment and none of ours", options, async (rig, expect) => {
    await rig.start([]).ended();
    const { env } = await rig.agent.event('start');
    expect(env).toMatchObject({ ...theirs, LEVEL: '3' });
    expect(Object.keys(env).filter((name) => name in ours || name.startsWith('CARAKA_'))).toEqual([]);
  });

  const workspaces = { shop: {}, gone: {} };
  test('says what is wrong and what to do', { workspaces }, async (rig, expect) => {
    const problem = async (fields, steps = []) => {
      const ended = await rig.start(steps, fields).ended();
      expect(ended.outcome).toBe('failed');
      return ended.problem;
    };
    const preset = (id, acp) => {
      rig.home.writePreset({ id, acp: { ...rig.agent.preset.acp, ...acp }, signIn: 'scripted login' });
      return { agent: id };
    };
    rmSync(rig.path('gone'), { recursive: true });
    expect(await problem({ workspace: 'gone' })).toMatch(`is missing: \`${rig.path('gone')}\``);
    expect(await problem(preset('absent', { command: 'absent-acp' }))).toMatch(/absent-acp.*not on .* PATH/);
    expect(await problem(preset('typo', { comand: 'x' }))).toMatch(/no agent `typo`.*typo\.yaml.*comand/s);
    expect(rig.agent.events()).toEqual([]);
    const dies = { args: ['-e', 'console.error("Needs Node 99"); process.exit(3)'] };
    expect(await problem(preset('dies', dies))).toMatch(/exited unexpectedly \(3\).*Needs Node 99/s);
    expect(await problem(preset('modeless', { modes: ['careful'] }))).toMatch(/would not go into its `careful`/);
    expect(rig.agent.events('prompt')).toEqual([]);
    const unsigned = [{ error: { code: -32000, message: 'Authentication required' } }];
    expect(await problem(preset('unsigned'), unsigned)).toMatch('not signed in. Run `scripted login`');
    expect((await rig.start([], { agent: 'unsigned' }).ended()).outcome).toBe('done');
  });
});

describe('an agent whose output ends before it does', () => {
  const acp = { command: 'sh', args: ['-c', 'exec >&-; sleep 0.4; echo Out of cheese >&2; exit 3'] };
  test('is still heard out', { acp, config: { containment: false } }, async (rig, expect) => {
    expect((await rig.start([]).ended()).problem).toMatch(/exited unexpectedly \(3\).*Out of cheese/s);
  });
});

describe('the recipe', () => {
  const files = { 'AGENTS.md': '\ufeffUse tabs.' };
  const acp = {
    modes: ['plan'],
    meta: { options: { sources: ['user'], ask: ['*'] } },
    instructions: { files: ['OUT.md', 'AGENTS.md', 'SAME.md', 'KEYS.md', 'AGENTS.md/x'], meta: ['system', 'append'] },
    projectSettings: { meta: { options: { sources: ['project'] } } },
    bypass: { mode: 'bypassPermissions', meta: { options: { ask: [] } } },
  };
  const workspaces = { shop: { files }, open: { files, projectSettings: true } };

  test(
    'reaches every session, with what the workspace and a bypass change',
    { acp, workspaces },
    async (rig, expect) => {
      symlinkSync(rig.home.config, join(rig.path(), 'OUT.md'));
      symlinkSync('AGENTS.md', join(rig.path(), 'SAME.md'));
      writeFileSync(join(rig.path(), '.env'), 'A=canary');
      symlinkSync('.env', join(rig.path(), 'KEYS.md'));
      async function opened(fields) {
        const run = rig.start([], fields);
        await run.ended();
        const { sessionId, text, who } = run.events('prompt')[0];
        const events = rig.agent.events().filter((event) => event.sessionId === sessionId && event.who === who);
        expect(text).toBe(run.prompt);
        return { meta: events[0].params._meta, mode: events.findLast(({ event }) => event === 'mode').value, who };
      }
      const plain = await opened({ session: 's' });
      expect(plain).toMatchObject({ meta: acp.meta, mode: 'plan' });
      expect(plain.meta.system.append).toMatch(/^Instructions[^\n]*\n\nUse tabs\.$/);
      expect((await opened({ workspace: 'open' })).meta).toEqual({ options: { sources: ['project'], ask: ['*'] } });

      const bypass = await opened({ session: 's', bypass: true });
      expect(bypass).toMatchObject({ meta: { options: { sources: ['user'], ask: [] } }, mode: 'bypassPermissions' });
      await rig.order({ type: 'agent.end', workspace: 'shop' });
      expect([plain.who, bypass.who].filter(isAlive)).toEqual([]);
      expect(await opened({ session: 's' })).toMatchObject({ meta: plain.meta, mode: 'plan' });

      await rig.order(WARM);
      writeFileSync(join(rig.path(), 'AGENTS.md'), 'Use spaces.');
      expect((await opened({})).meta.system.append).toMatch(/spaces/);
    },
  );
});

describe('a recipe with no `_meta`', () => {
  const acp = {
    env: { TRUST: '{{workspaceJson}: false}', PASSWORD: '{random}', POLICY: '{caraka}/x' },
    instructions: { files: ['AGENTS.md'] },
  };
  const workspaces = { shop: { files: { 'AGENTS.md': 'Use tabs.' } } };

  test(
    "fills in its variables, and adds the instructions to a session's first task",
    { acp, workspaces },
    async (rig, expect) => {
      for (const _ of ['first', 'second']) await rig.start([], { session: 's' }).ended();
      expect(rig.agent.events('prompt').map(({ text }) => text.includes('Use tabs.'))).toEqual([true, false]);
      const { env } = await rig.agent.event('start');
      expect(env).toMatchObject({ TRUST: `{"${rig.path()}": false}`, POLICY: resolve('x') });
      expect(env.PASSWORD).toMatch(/^[0-9a-f]{48}$/);
    },
  );

  const newer = (home) => join(home.base, 'newer');
  const env = (home) => ({ PATH: `${process.env.PATH}:${newer(home)}` });
  test(
    'asks for a newer Node, and puts one first on PATH once there is one',
    { acp: { node: 99 }, env },
    async (rig, expect) => {
      expect((await rig.start([]).ended()).problem).toMatch(/needs Node 99 or newer.*nvm install 99/);
      mkdirSync(newer(rig.home));
      writeFileSync(join(newer(rig.home), 'node'), '#!/bin/sh\necho v99.0.0', { mode: 0o700 });
      await rig.start([]).ended();
      expect((await rig.agent.event('start')).env.PATH.split(':')[0]).toBe(newer(rig.home));
    },
  );
});

describe('a session', () => {
  test('is resumed, else loaded in silence, else begun afresh once', {}, async (rig, expect) => {
    const session = 's';
    async function recall(options) {
      rig.agent.configure(options);
      await rig.order({ type: 'agent.end', workspace: 'shop' });
      return (await rig.start([{ recall: true }], { session }).ended()).answer.text;
    }
    await rig.start([{ remember: '41' }, { say: 'History.' }], { session }).ended();
    expect(await recall({})).toBe('Recalled: 41');
    expect(await recall({ supports: ['load'] })).toBe('Recalled: 41');
    expect([rig.agent.events('resume').length, rig.agent.events('load').length]).toEqual([1, 1]);
    expect(rig.all('run.adopted')).toEqual([]);

    rig.agent.configure({ reopenError: 'Disk is busy' });
    await rig.order({ type: 'agent.end', workspace: 'shop' });
    const failed = rig.start([], { session });
    expect(await failed.ended()).toMatchObject({ outcome: 'failed', problem: expect.stringMatching('Disk is busy') });
    expect(failed.events('prompt')).toEqual([]);
    expect(await recall({})).toBe('Recalled: 41');

    expect(await recall({ forgets: true })).toBe('Recalled: nothing');
    await rig.start([], { session }).ended();
    expect(await recall({ supports: [] })).toBe('Recalled: nothing');
    expect(rig.all('session.opened').map(({ lost }) => lost)).toEqual([false, true, true]);
  });
});

describe('a note', () => {
  test('interrupts an agent that would hear it too late', { acp: { interruptToSteer: true } }, async (rig, expect) => {
    const run = rig.start([{ ask: shell('npm test') }, { say: 'A way around.' }]);
    const asked = await run.fact('permission');
    const note = rig.agent.script([{ say: 'As you say.' }]);
    expect((await rig.order({ type: 'steer', run: run.id, text: note.prompt })).type).toBe('done');
    await rig.decide(asked, 'reject');
    expect(await run.ended()).toMatchObject({ outcome: 'done', answer: { text: 'As you say.' } });
  });
});

describe('a runaway', () => {
  test('that crashes interrupts its turn and takes its children along', {}, async (rig, expect) => {
    const run = rig.start([{ child: 'grouped' }, { say: 'Half.' }, { stderr: 'Out of memory\n' }, { crash: true }]);
    const ended = await run.ended();
    expect(ended).toMatchObject({ outcome: 'interrupted', answer: { text: 'Half.' } });
    expect(ended.problem).toMatch('Out of memory');
    await allGone(rig, [run.events('child')[0].child]);
    expect((await rig.start([], { session: run.session }).ended()).outcome).toBe('done');
    expect(run.events('prompt')).toHaveLength(1);
  });

  test('that ignores cancel is ended with all that it started', {}, async (rig, expect) => {
    const run = rig.start([{ child: 'detached' }, { hang: true }]);
    const { who } = await run.event('hang');
    await run.cancel();
    expect(await run.ended()).toMatchObject({ outcome: 'cancelled', problem: expect.stringMatching('did not stop') });
    expect((await rig.start([], { session: run.session }).ended()).outcome).toBe('done');
    expect([who, run.events('child')[0].child].filter(isAlive)).toEqual([]);
  });

  test('is cancelled at the run limit', { config: { limits: { runMinutes: 0.03 } } }, async (rig, expect) => {
    const run = rig.start([{ wait: true }]);
    await run.fact('run.outOfTime');
    expect((await run.ended()).outcome).toBe('cancelled');
  });

  const workspaces = { shop: {}, blog: {} };
  test('that floods starves nobody and is cut off at 16 MB', { workspaces }, async (rig, expect) => {
    const drip = rig.start([{ flood: { bytes: 1e9, chunk: 'x ' } }], { workspace: 'blog' });
    await drip.event('chunk');
    const polite = rig.start([{ ask: shell('npm test') }]);
    await rig.decide(await polite.fact('permission'), 'allow');
    expect((await polite.ended()).outcome).toBe('done');
    await drip.cancel();
    expect((await drip.ended()).outcome).toBe('cancelled');

    const { outcome, problem, answer } = await rig.start([{ flood: { bytes: 1e9 } }]).ended();
    expect([outcome, problem]).toEqual(['cancelled', expect.stringMatching('16 MB')]);
    expect(Math.round(blobText(rig.home, answer.whole).length / 2 ** 20)).toBe(16);

    const endless = await rig.start([{ raw: 'x'.repeat(2 ** 20), times: 40 }, { wait: true }]).ended();
    expect(endless).toMatchObject({ outcome: 'interrupted', problem: expect.stringMatching('32 MB') });
  });
});

describe('the runner', () => {
  /** A stand-in for `caffeinate -i COMMAND`. */
  function env(home) {
    const bin = join(home.base, 'bin');
    mkdirSync(bin);
    writeFileSync(
      join(bin, 'caffeinate'),
      `#!/bin/sh\necho $$ > ${bin}/tmp; mv ${bin}/tmp ${bin}/pid; shift; exec "$@"`,
      { mode: 0o700 },
    );
    return { PATH: bin + delimiter + home.env.PATH };
  }
  async function inhibitor(rig) {
    const file = join(rig.home.base, 'bin', 'pid');
    await rig.until('the machine to be kept awake', () => existsSync(file));
    const pid = Number(readFileSync(file, 'utf8'));
    rmSync(file);
    return pid;
  }

  test('keeps the machine awake for as long as a run is open', { env }, async (rig, expect) => {
    const run = rig.start([{ wait: true }]);
    const pid = await inhibitor(rig);
    expect(isAlive(pid)).toBe(true);
    run.release();
    await allGone(rig, [pid]);
  });

  test('leaves no process when it is killed', { env }, async (rig, expect) => {
    const run = rig.start([{ child: 'grouped' }, { hang: true }]);
    const pids = [(await run.event('hang')).who, run.events('child')[0].child, await inhibitor(rig)];
    expect(pids.filter(isAlive)).toEqual(pids);
    await rig.stop('SIGKILL');
    await allGone(rig, pids);
  });

  test('says goodbye when it is stopped, interrupts its turns and leaves no process', {}, async (rig, expect) => {
    const run = rig.start([{ child: 'detached' }, { say: 'Half done.' }, { hang: true }]);
    const pids = [(await run.event('hang')).who, run.events('child')[0].child];
    await rig.until('the runner to have read it', () => run.previews().length);
    expect(await rig.stop()).toBe(0);
    expect(rig.facts.slice(-2)).toMatchObject([
      { type: 'goodbye' },
      { type: 'run.ended', outcome: 'interrupted', answer: { text: 'Half done.' } },
    ]);
    await allGone(rig, pids);
  });
});
