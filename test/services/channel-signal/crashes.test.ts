// Kills and failures of the channel, the gateway and signal-cli itself.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, expect, it, onTestFinished } from 'vitest';
import { isRunning } from '../../cli/fixture.ts';
import { COLLEAGUE } from '../../support/fakes/signal/world.ts';
import { SERVICE, startRig } from './rig.ts';

const { bridge, fake, send, sees, holding, roundTrip, health } = await startRig({ withTelegram: true });
const output = () => readFileSync(join(bridge.home.secrets, 'signal', 'output.jsonl'), 'utf8');
const signalCliPid = () => fake.running()[0].pid;
afterEach(() => bridge.settled());

async function expectRunOnce(task: ReturnType<typeof send>, answer: string) {
  await sees(answer);
  await roundTrip();
  expect([task.events('prompt').length, holding(answer).length]).toEqual([1, 1]);
}

it('loses no message that signal-cli took while the channel could not read it', async () => {
  process.kill(bridge.pid(SERVICE), 'SIGSTOP');
  const task = send([{ say: 'Never read.' }]);
  await bridge.until('the server to forget the message', () => !fake.waiting());
  process.kill(signalCliPid(), 'SIGKILL');
  await bridge.kill(SERVICE);
  await expectRunOnce(task, 'Never read.');
});

it('keeps messages in order through a kill while the gateway is away', async () => {
  await bridge.stop('gateway', 'SIGKILL');
  const first = send([{ say: 'The first.' }]);
  await bridge.until('the server to forget the message', () => !fake.waiting());
  await bridge.stop(SERVICE, 'SIGKILL');
  await bridge.until('signal-cli to follow', () => !fake.running().length);
  const second = send([{ say: 'The second.' }]);
  await bridge.start(SERVICE);
  await bridge.start('gateway');
  await expectRunOnce(second, 'The second.');
  expect(first.events('prompt')).toHaveLength(1);
  expect(holding('The first.')[0].t).toBeLessThan(holding('The second.')[0].t);
});

it('does not send again what signal-cli sent for a channel that was killed meanwhile', async () => {
  let release = () => {};
  const holdUntil = new Promise<void>((resolve) => {
    release = resolve;
  });
  const stopHolding = fake.intercept((call) => {
    if (`${call.params.message}`.includes('Sent once.')) call.holdUntil = holdUntil;
  });
  onTestFinished(() => void stopHolding());
  const task = send([{ say: 'Sent once.' }]);
  const { id } = await sees('Sent once.');
  await bridge.stop(SERVICE, 'SIGKILL');
  release();
  await bridge.until('the late result', () => output().includes(id));
  await bridge.start(SERVICE);
  await expectRunOnce(task, 'Sent once.');
});

it('ends a hung signal-cli that a killed channel left holding the lock', async () => {
  const orphan = signalCliPid();
  process.kill(orphan, 'SIGSTOP');
  onTestFinished(() => void (isRunning(orphan) && process.kill(orphan, 'SIGKILL')));
  await bridge.kill(SERVICE);
  expect(isRunning(orphan)).toBe(false);
  await roundTrip();
});

it('leaves no signal-cli behind when it stops', async () => {
  const pid = signalCliPid();
  expect(await bridge.stop(SERVICE)).toBe(0);
  await bridge.until('signal-cli to end', () => !isRunning(pid));
  await bridge.start(SERVICE);
});

it('starts signal-cli again by itself, through an outage', async () => {
  const channelPid = bridge.pid(SERVICE);
  fake.setOffline(true);
  fake.crash();
  await health('degraded', 'Error while checking account');
  const task = send([{ say: 'Back again.' }]);
  fake.setOffline(false);
  await expectRunOnce(task, 'Back again.');
  expect(await health('ready')).toMatchObject({ pid: channelPid, identity: fake.account.number });
});

it('keeps an answer while the network is down, and says that it is', async () => {
  const task = send([{ wait: true }, { say: 'After the outage.' }]);
  await task.event('wait');
  fake.setOffline(true);
  task.release();
  await health('degraded', 'cannot be reached');
  fake.setOffline(false);
  await expectRunOnce(task, 'After the outage.');
  await health('ready');
});

it('says that Signal wants a captcha, and sends when the limit has ended', async () => {
  const lift = fake.intercept((call) => {
    call.failure = { type: 'RATE_LIMIT_FAILURE', token: 'made-up-challenge', retryAfterSeconds: 1 };
  });
  const task = send([{ say: 'After the limit.' }]);
  await health('degraded', 'captcha').finally(lift);
  await expectRunOnce(task, 'After the limit.');
  await health('ready');
});

it('gives up on a person who has left Signal, and goes on serving the others', async () => {
  fake.world.unregistered.add(COLLEAGUE);
  await send([{ say: 'For nobody.' }], { from: COLLEAGUE }).event('end');
  await roundTrip();
  expect(fake.view(COLLEAGUE)).toEqual([]);
});

it.each([
  ['Error: LinkageError occurred\njava.lang.UnsupportedClassVersionError: class file version 69.0', 'signal.javaHome'],
  ['Error while checking account: [499] DeprecatedVersionException', 'Update signal-cli'],
])('stops and says what to do after %j', async (lastWords, advice) => {
  fake.failStarts(lastWords);
  fake.crash();
  await health('failed', advice);
  expect(await bridge.stop(SERVICE, 0)).toBe(78);
  fake.failStarts();
  await bridge.start(SERVICE);
});

it('stops when the phone unlinks it, and tells the operator on another channel', async () => {
  fake.unlink();
  await health('failed', 'caraka init signal --link-again');
  await bridge.users.telegram.sees('Signal has unlinked Caraka');
});
