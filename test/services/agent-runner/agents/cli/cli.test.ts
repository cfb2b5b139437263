// The CLI route in the real runner.
import { existsSync, readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { isAlive } from '../../processes.ts';
import { startRunner } from '../../rig.ts';
import { oneShot } from './cli.ts';

let rig;
let cli;
beforeAll(async () => {
  rig = await startRunner({ workspaces: { shop: {}, byCli: { driver: 'cli' }, byAcp: { driver: 'acp' } } });
  cli = oneShot(rig.home);
  rig.home.writePreset({ id: 'once', signIn: 'once login', cli: cli.route() });
});
afterAll(() => rig.close());

const start = (prompt, fields) => rig.start(prompt, { agent: 'once', consented: true, ...fields });
const answerTo = async (prompt, fields) => (await start(prompt, fields).ended()).answer.text;

it('continues a thread after a restart with its flags, and starts afresh once if it is forgotten', async () => {
  expect(await answerTo('hello', { session: 's' })).toBe('Turn 1.');
  await rig.stop('SIGKILL');
  await rig.boot();
  expect(await answerTo('again', { session: 's' })).toBe('Turn 2.');
  const [{ agentSession: thread }] = rig.all('session.opened', { session: 's' });
  expect(cli.calls().at(-1)).toEqual({ sandbox: true, thread, prompt: 'again', cwd: rig.path() });

  rmSync(join(cli.folder, `${thread}.thread`));
  expect(await answerTo('still there?', { session: 's' })).toBe('Turn 1.');
  expect(rig.all('session.opened', { session: 's' }).map(({ lost }) => lost)).toEqual([false, true]);
  expect(await answerTo('hi', { session: 't', agentSession: '--sandbox=off' })).toBe('Turn 1.');
});

it.each([[[]], [['--file', '{promptFile}']], [['{prompt}']]])('takes any prompt through %j', async (args) => {
  rig.home.writePreset({ id: 'way', cli: cli.route(...args) });
  for (const prompt of ['--thread=x', '$(touch ran) {session} {node} $& "\'\n完了', 'a\0b', 'long '.repeat(200_000)]) {
    expect(await answerTo(prompt, { agent: 'way' })).toBe('Turn 1.');
    const call = cli.calls().at(-1);
    expect((call.pointed ?? call.prompt).trimStart()).toBe(prompt);
  }
  expect(readdirSync(rig.home.inbox, { recursive: true }).filter((name) => name.endsWith('.md'))).toEqual([]);
});

it('reads plain text, and continues an agent that gives no id', async () => {
  const args = ['-c', 'printf "\\033[1m%s\\033[0m %s" "$(cat)" "$1"', 'sh'];
  rig.home.writePreset({ id: 'plain', cli: { command: 'sh', args, resume: ['restored'] } });
  expect(await answerTo('one', { agent: 'plain', session: 'p' })).toBe('one ');
  expect(await answerTo('two', { agent: 'plain', session: 'p' })).toBe('two restored');
});

it('streams, and on cancel ends the whole tree with SIGTERM and then SIGKILL', async () => {
  const seconds = `60.${Date.now()}`;
  const run = start(`hang ${seconds}`);
  await rig.until('a preview', () => run.previews().some(({ text }) => text.includes('Working on it')));
  await rig.until('its child', () => isAlive(`sleep ${seconds}`));
  await run.cancel();
  expect(await run.ended()).toMatchObject({ outcome: 'cancelled', answer: { text: 'Working on it. ' } });
  expect(existsSync(join(cli.folder, 'terminated'))).toBe(true);
  await rig.until('its child to end', () => !isAlive(`sleep ${seconds}`));
});

it('says what changed, and what went wrong', async () => {
  expect(await start('write new.txt').fact('run.evidence')).toMatchObject({ files: 1, added: 1 });
  const problem = async (...given) => (await start(...given).ended()).problem;
  expect(await problem('fail')).toMatch(/Not logged in.*`once login`/s);
  expect(await problem('crash')).toMatch(/exited unexpectedly \(3\).*Out of cheese/s);
  rig.home.writePreset({ id: 'misread', cli: { ...cli.route(), read: [{ text: 'elsewhere' }] } });
  expect(await problem('hi', { agent: 'misread' })).toMatch('`cli.read`');
  expect(await problem('hi', { workspace: 'byAcp' })).toMatch('cannot run with `driver: acp`');
});

it.each([
  ['is missing', { command: 'absent-acp' }, /absent-acp.*PATH/],
  ['dies', { args: ['-e', 'console.error("Needs Node 99"); process.exit(3)'] }, /Needs Node 99/],
])('says so once, and asks for consent, when it falls from an adapter that %s', async (_, broken, why) => {
  const { acp } = rig.agent.preset;
  rig.home.writePreset({ id: 'both', acp: { ...acp, ...broken }, cli: cli.route() });
  const run = start('hello', { agent: 'both', consented: false });
  expect((await run.fact('run.fallback')).text).toMatch(why);
  const { id, digest, reason } = await run.fact('consent');
  expect(reason.why).toBe('cli');
  await rig.order({ type: 'decide', id, digest, decision: 'allow' });
  expect((await run.ended()).answer.text).toBe('Turn 1.');
  const next = start('more', { agent: 'both', session: run.session });
  expect([(await next.ended()).answer.text, next.all('run.fallback')]).toEqual(['Turn 2.', []]);
  expect((await start('hi', { agent: 'both', workspace: 'byAcp' }).ended()).problem).toMatch(why);

  rig.home.writePreset({ id: 'both', acp, cli: cli.route() });
  expect(await answerTo('mended', { agent: 'both' })).toBe('Noted.');
  expect(await answerTo('forced', { agent: 'both', workspace: 'byCli' })).toBe('Turn 1.');
  await rig.order({ type: 'agent.end', workspace: 'shop' });
});

it('needs no consent for a route that cannot write', async () => {
  rig.home.writePreset({ id: 'reader', cli: { ...cli.route(), readOnly: true } });
  expect(await answerTo('look', { agent: 'reader', consented: false })).toBe('Turn 1.');
});
