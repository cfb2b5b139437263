import { existsSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { dataFolder, linkedAccount } from '../../../services/channel-signal/account.ts';
import { commandIn } from '../../cli/command.ts';
import { hasTerminal, KEYS, newUser } from '../../cli/init/rig.ts';
import { COLLEAGUE, OWNER, STRANGER } from '../../support/fakes/signal/world.ts';
import { startSignal } from '../../support/fakes/signal.ts';
import { until } from '../../support/until.ts';

const SIGNAL = ['signal', '--workspace', '.', '--agent', 'sample', '--language', 'en', '--memory', 'local'];

async function start(options) {
  const [user, fake] = await Promise.all([newUser(), startSignal(options)]);
  onTestFinished(fake.close);
  const env = { PATH: `${dirname(fake.program)}:/usr/bin:/bin` };
  return {
    user,
    fake,
    env,
    init: (...flags) => user.init([...SIGNAL, ...flags], { env }),
    allEnded: () => until('every signal-cli to end', () => !fake.running().length),
  };
}

it('names what is missing, and saves nothing', async () => {
  const { user, fake, init } = await start();
  expect((await init()).output).toContain('--note-to-self');
  expect((await init('--allow-from', '+628123456789')).output).toContain('not a phone number');
  expect((await init('--note-to-self', '--signal-cli', './nowhere')).output).toMatch(/not found.*releases/s);
  fake.failStarts('java.lang.UnsupportedClassVersionError: org/asamk/signal/Main');
  expect(await init('--note-to-self')).toMatchObject({ code: 78, output: expect.stringContaining('needs Java 25') });
  expect(user.wroteNothing()).toBe(true);
});

it('links for Note to Self without a terminal, and keeps that link if a new one fails', async () => {
  const { user, fake, init, allEnded } = await start({ account: OWNER });
  const [first] = await Promise.all([init('--note-to-self', '--java-home', '/opt/java'), fake.scan()]);
  expect(first).toMatchObject({ code: 0, output: expect.stringContaining('write a task in Note to Self') });
  expect(user.config().channels.signal).toMatchObject({
    allowFrom: [OWNER],
    program: fake.program,
    javaHome: '/opt/java',
  });

  const [again] = await Promise.all([init('--link-again'), fake.expireLink()]);
  expect(again).toMatchObject({ code: 1, output: expect.stringContaining('Nothing was linked') });
  expect((await init('--allow-from', COLLEAGUE)).code).toBe(0);
  expect(user.config().channels.signal.allowFrom).toEqual([OWNER, COLLEAGUE]);
  expect(readdirSync(user.home.secrets).filter((name) => name.startsWith('signal'))).toEqual(['signal']);
  expect(linkedAccount(user.home)).toEqual(fake.account);
  await allEnded();
});

it('is checked by doctor, which neither links nor takes a message', async () => {
  const { user, fake, init } = await start();
  fake.linkTo(user.home);
  await init('--allow-from', OWNER);
  fake.say('a task that waits');
  const doctor = async () => (await commandIn(user.home.env)('doctor')).stdout;
  expect(await doctor()).toMatch(/signal-cli 0\.14.*Linked to \+62/s);
  rmSync(dataFolder(user.home), { recursive: true });
  expect(await doctor()).toContain('No Signal account is linked');
  expect([fake.waiting(), fake.calls.filter(({ method }) => method !== 'version')]).toEqual([1, []]);
});

it.runIf(hasTerminal)('asks where signal-cli is, offers a new QR code, and pairs the sender of the code', async () => {
  const { user, fake, allEnded } = await start();
  const terminal = user.inTerminal(['init', ...SIGNAL, '--signal-cli', 'no-such-program']);
  await terminal.answer(/type the path of signal-cli/, fake.program + KEYS.enter);
  await fake.expireLink();
  await terminal.answer(/Show a new QR code/);
  await fake.scan();
  await terminal.answer(/Who will send tasks/, KEYS.down + KEYS.enter);
  const [, code] = await terminal.sees(/on Signal:\W+(\w{8})\s/);
  fake.say('hello there', { from: STRANGER });
  fake.say('mistyped');
  fake.say(code.toUpperCase());
  await terminal.answer(/Ayu/, 'y');
  expect((await terminal.ended).code).toBe(0);
  expect(user.config().channels.signal.allowFrom).toEqual([OWNER]);
  expect(readFileSync(join(dataFolder(user.home), 'output.jsonl'), 'utf8').trim()).toBe('');
  await allEnded();
});

it.runIf(hasTerminal)('leaves no signal-cli and no half-made link after Ctrl-C', async () => {
  const { user, env, allEnded } = await start();
  const terminal = user.inTerminal(['init', ...SIGNAL], env);
  await terminal.answer(/Linked devices/, KEYS.ctrlC);
  expect((await terminal.ended).code).toBe(130);
  expect([existsSync(user.home.config), readdirSync(user.home.secrets)]).toEqual([false, []]);
  await allEnded();
});
