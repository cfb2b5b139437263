import { afterEach, beforeEach, expect, it } from 'vitest';
import { type Bridge, startBridge } from '../../support/bridge.ts';
import { ROOM } from '../../support/fakes/telegram.ts';
import { startTiten, type Titen } from '../../support/fakes/titen.ts';
import { continueWith, note, promptFor } from './talk.ts';

let bridge: Bridge;
let titen: Titen;
beforeEach(async () => {
  titen = await startTiten();
  const config = { memory: { provider: 'titen', endpoint: titen.url } };
  bridge = await startBridge({ topics: false, config, env: { CARAKA_TITEN_API_KEY: titen.key } });
  // A busy machine may miss Titen's half second, so it has a minute more unless a test says otherwise.
  bridge.alter(`CREATE TRIGGER patience AFTER INSERT ON timers WHEN NEW.kind = 'recall'
    BEGIN UPDATE timers SET dueAt = dueAt + 60000 WHERE kind = 'recall' AND subject = NEW.subject; END`);
});
afterEach(async () => {
  await Promise.all([bridge.close(), titen.close()]);
  expect(titen.calls.filter(({ status }) => status >= 400 && status < 500)).toEqual([]);
});

const claimsWith = (word: string) => [...titen.claims.values()].filter(({ claim }) => claim.includes(word));
const stored = (word: string) =>
  bridge.until(`${word} to be in Titen`, () =>
    bridge.db().prepare("SELECT 1 FROM memories WHERE remote != '' AND instr(text, ?)").get(word),
  );

/** Titen is asked only for a person who has something to recall. */
async function noteInTiten() {
  await note(bridge.owner, 'Staging listens on 5433');
  await stored('5433');
}

it('stores a note, recalls it in its own chat only, and reports its use', async () => {
  const { owner } = bridge;
  const room = bridge.person({ chat: ROOM });
  await note(owner, 'Staging listens on 5433');
  await note(room, 'Lunch is at noon');
  await stored('noon');
  expect(await promptFor(bridge, room, 'is staging up?')).toBe('is staging up?');
  expect(await promptFor(bridge, owner, 'is staging up?')).toContain('5433');
  await bridge.until('the report', () => titen.feedback.some(({ outcome }) => outcome === 'used'));
  expect(await continueWith(bridge, owner, 'port 5433')).toBe('port 5433');
});

it('feeds a turn back without the characters that Titen refuses', async () => {
  const task = bridge.agent.script([{ say: '\u001b[31mflamingo\u001b[0m failed\r\n\u202eagain' }]);
  await promptFor(bridge, bridge.owner, task.prompt);
  await stored('flamingo');
  expect(claimsWith('flamingo failed again')).toHaveLength(1);
});

it.each([
  [503, /answered 503/],
  ['silent', /no answer in 500 ms/],
] as const)('runs the task without memory when Titen is %s', async (fault, why) => {
  await noteInTiten();
  if (fault === 'silent') bridge.alter('DROP TRIGGER patience');
  titen.fault = (path) => (path.endsWith('compile') ? fault : undefined);
  expect(await promptFor(bridge, bridge.owner, 'staging')).toBe('staging');
  expect(bridge.audit('memory_degraded').at(-1)?.detail).toMatch(why);
});

it('runs a task once when the gateway dies while Titen is asked', async () => {
  await noteInTiten();
  const task = bridge.agent.script([{ say: 'Survived.' }]);
  const asked = new Promise((resolve) => {
    titen.fault = (path) => (path.endsWith('compile') ? (void resolve(true) ?? 'silent') : undefined);
  });
  bridge.owner.say(`staging ${task.prompt}`);
  await asked;
  await bridge.stop('gateway', 'SIGKILL');
  bridge.alter("UPDATE timers SET dueAt = dueAt - 60000 WHERE kind = 'recall'");
  await bridge.start('gateway');
  await bridge.owner.sees('Survived.');
  expect(task.events('prompt')).toHaveLength(1);
});

it('keeps a note until Titen is back, and erases one whose receipt was lost', async () => {
  const { owner } = bridge;
  titen.fault = (path) => (path.endsWith('consolidations') ? 'lost' : undefined);
  const id = await note(owner, 'walrus tusks');
  await note(owner, 'penguin flippers');
  await bridge.until('the unacknowledged claim', () => claimsWith('walrus').length);
  owner.say(`/forget ${id}`);
  await owner.sees('is erased');
  expect(await promptFor(bridge, owner, 'tusks')).toBe('tusks');
  titen.fault = undefined;
  await stored('penguin');
  await bridge.until('the erasure', () => !claimsWith('walrus').length);
  expect(JSON.stringify([...titen.observations])).not.toContain('walrus');
  expect(claimsWith('penguin')).toHaveLength(1);
});
