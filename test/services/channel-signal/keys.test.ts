// A changed safety number, in each way that the channel can come to know of it.
import { expect, it, onTestFinished } from 'vitest';
import { repliesIn } from '../../conformance/drivers/codes.ts';
import { shell } from '../../support/fakes/agent.ts';
import type { Call } from '../../support/fakes/signal/methods.ts';
import { COLLEAGUE, STRANGER } from '../../support/fakes/signal/world.ts';
import { SERVICE, startRig } from './rig.ts';

const { bridge, fake, user, send, sees, holding, roundTrip } = await startRig();
const fromColleague = { from: COLLEAGUE };

const trusted = () =>
  bridge.until('signal-cli to take the key', () => {
    const { key, trustLevel } = fake.world.knownKeys.get(COLLEAGUE);
    return key === fake.world.keyOf(COLLEAGUE) && trustLevel !== 'UNTRUSTED';
  });

/** The operator is shown the new number, and confirms it. The colleague is then served again. */
async function confirm(safetyNumber: string) {
  const card = await user.card('has a new safety number');
  expect(card.text.replace(/\s/g, '')).toContain(safetyNumber.replaceAll(' ', ''));
  await trusted();
  // The messages that signal-cli had kept back are now ahead of this one.
  fake.say('/help');
  await user.sees('/status');
  const confirmedCount = holding('is confirmed', COLLEAGUE).length;
  await user.choose(card, 'Confirm');
  await bridge.until('the confirmation', () => holding('is confirmed', COLLEAGUE).length > confirmedCount);
  await send([], fromColleague).event('end');
  await bridge.settled();
}

it('lets no code under a new key approve', async () => {
  const task = send([{ ask: shell('npm run lint') }], fromColleague);
  const [[allow]] = repliesIn((await sees('npm run lint', COLLEAGUE)).text);
  const safetyNumber = fake.changeKey(COLLEAGUE);
  fake.say(allow, fromColleague);
  await confirm(safetyNumber);
  expect(task.events('outcome').map(({ outcome }) => outcome)).not.toContain('allow_once');
  expect(fake.world.knownKeys.get(COLLEAGUE).trustLevel).toBe('TRUSTED_UNVERIFIED');
});

it('notices a key that signal-cli took over from the phone', async () => {
  const safetyNumber = fake.changeKey(COLLEAGUE, { acceptedOnPhone: true });
  const task = send([], fromColleague);
  await confirm(safetyNumber);
  expect(task.events('prompt')).toEqual([]);
});

it.each([false, true])('notices a change while it was down (accepted on the phone: %s)', async (acceptedOnPhone) => {
  await bridge.stop(SERVICE, 'SIGKILL');
  const safetyNumber = fake.changeKey(COLLEAGUE, { acceptedOnPhone });
  const task = send([], fromColleague);
  await bridge.start(SERVICE);
  await confirm(safetyNumber);
  expect(task.events('prompt')).toEqual([]);
});

it('sends no answer to a new key before it is confirmed', async () => {
  const task = send([{ wait: true }, { say: 'A secret answer.' }], fromColleague);
  await task.event('wait');
  let safetyNumber: string | undefined;
  const stopWatching = fake.intercept(({ params }) => {
    if (`${params.message}`.includes('A secret answer.')) safetyNumber ??= fake.changeKey(COLLEAGUE);
  });
  task.release();
  await bridge.until('the change', () => safetyNumber);
  stopWatching();
  await expectHeldUntilConfirmed('A secret answer.', safetyNumber);
});

/** Lets a task's answer meet `fault` on its way, and changes the key meanwhile. */
async function changeKeyDuring(answer: string, fault: (call: Call) => void) {
  let hasTried = false;
  const lift = fake.intercept((call) => {
    if (!`${call.params.message}`.includes(answer)) return;
    hasTried = true;
    fault(call);
  });
  onTestFinished(() => void lift());
  send([{ say: answer }], fromColleague);
  await bridge.until('the first try', () => hasTried);
  const changeCount = bridge.audit('identity.changed').length;
  const safetyNumber = fake.changeKey(COLLEAGUE);
  fake.say('Hello from the new key', fromColleague);
  await bridge.until('the gateway to know', () => bridge.audit('identity.changed').length > changeCount);
  return { safetyNumber, lift };
}

async function expectHeldUntilConfirmed(answer: string, safetyNumber: string) {
  const givenBack = bridge.db().prepare('SELECT 1 FROM outbox WHERE chat = ? AND message IS NULL AND attempt > 1');
  await bridge.until('the answer to be held', () => holding(answer, COLLEAGUE).length || givenBack.get(COLLEAGUE));
  expect(holding(answer, COLLEAGUE)).toEqual([]);
  await confirm(safetyNumber);
  expect(holding(answer, COLLEAGUE)).toHaveLength(1);
}

it('does not try an answer again on a key that has changed since its first try', async () => {
  const { safetyNumber, lift } = await changeKeyDuring('Tried again.', (call) => {
    call.failure = { type: 'NETWORK_FAILURE' };
  });
  await trusted();
  lift();
  await expectHeldUntilConfirmed('Tried again.', safetyNumber);
});

it('trusts no new key while signal-cli still works on a message for that person', async () => {
  let release = () => {};
  const startAfter = new Promise<void>((resolve) => {
    release = resolve;
  });
  onTestFinished(release);
  const { safetyNumber } = await changeKeyDuring('Slow to upload.', (call) => {
    call.startAfter = startAfter;
  });
  await user.sees('has a new safety number');
  release();
  await expectHeldUntilConfirmed('Slow to upload.', safetyNumber);
});

it("leaves a stranger's new key untrusted", async () => {
  fake.say('Hello', { from: STRANGER });
  fake.changeKey(STRANGER);
  fake.say('Hello again', { from: STRANGER });
  await roundTrip();
  expect(fake.calls.filter(({ params }) => params.recipient === STRANGER)).toEqual([]);
});
