import { afterAll, beforeAll, beforeEach, describe, expect, it } from 'vitest';
import { startBridge } from '../support/bridge.ts';
import { edit, read, shell } from '../support/fakes/agent.ts';
import { Refusal } from '../support/fakes/telegram.ts';

let bridge;
let owner;
beforeAll(async () => {
  bridge = await startBridge();
});
beforeEach(async () => {
  await bridge.settled();
  owner = bridge.person();
});
afterAll(() => bridge.close());

function give(steps) {
  const task = bridge.agent.script([...steps, { say: 'Finished.' }]);
  owner.say(task.prompt);
  return task;
}
const outcomes = (task) => task.events('outcome').map(({ index, outcome }) => [index, outcome]);
const toast = (pattern) =>
  bridge.until(`the toast ${pattern}`, () =>
    bridge.tg.shown.findLast(({ kind, text }) => kind === 'toast' && pattern.test(text)),
  );

describe('a card', () => {
  it('shows the command, and once decided says who decided and loses its buttons', async () => {
    const earlier = bridge.audit().length;
    const task = give([{ ask: shell('npm test && echo "<ok>"') }]);
    const card = await owner.card('npm test && echo "<ok>"');
    expect(card.buttons.map(({ text }) => text).slice(0, 2)).toEqual(['Allow', 'Reject']);
    expect(card.buttons.map((button) => button.callback_data.length)).toEqual([33, 33, 33, 33]);
    expect(task.events('outcome')).toEqual([]);
    owner.tap(card, 'Allow');
    expect(await owner.sees(/Allowed by \S+/)).toMatchObject({ id: card.id, buttons: [] });
    await owner.sees('Finished.');
    expect(outcomes(task)).toEqual([[0, 'allow_once']]);
    const events = bridge
      .audit()
      .slice(earlier)
      .map(({ event }) => event);
    expect(events.filter((event) => /^(request|choice)/.test(event))).toEqual([
      'choice.offered',
      'request.asked',
      'choice.decided',
      'request.allowed',
    ]);
  });

  it('decides only its own request when two are open', async () => {
    const task = give([{ ask: [shell('rm a'), shell('rm b')] }]);
    const [first, second] = [await owner.card('rm a'), await owner.card('rm b')];
    owner.tap(second, 'Allow');
    await task.event('outcome');
    expect(outcomes(task)).toEqual([[1, 'allow_once']]);
    owner.tap(first, 'Reject');
    await owner.sees('Finished.');
    expect(outcomes(task).at(-1)).toEqual([0, 'reject_once']);
  });

  it('takes no forged, altered or repeated tap', async () => {
    const task = give([{ ask: shell('rm -r build') }]);
    const card = await owner.card();
    const [allow, reject] = card.buttons.map((button) => button.callback_data);
    const forgeries = [
      `${reject.slice(0, 12)}0${reject.slice(13)}`,
      allow.slice(0, -1),
      `${allow}x`,
      'allow',
      `${allow.slice(0, -1)}é`,
    ];
    for (const data of forgeries) bridge.tg.tap(card, data);
    await bridge.until('every refusal', () => bridge.audit('choice.refused').length === forgeries.length);
    expect(task.events('outcome')).toEqual([]);
    owner.tap(card, 'Reject');
    owner.tap(card, 'Allow');
    await toast(/already closed/);
    await owner.sees('Finished.');
    expect(outcomes(task)).toEqual([[0, 'reject_once']]);
  });

  it('is approved by no word', async () => {
    const task = give([{ ask: shell('rm -r build') }]);
    const card = await owner.card();
    owner.say('yes', { replyTo: card });
    await owner.sees('Queued as number 1');
    expect(task.events('outcome')).toEqual([]);
    owner.tap(card, 'Reject');
    await owner.sees('Noted.');
  });

  it('keeps all of a long command full of markup', async () => {
    const command = `deploy ${'"<a> && ```b```" '.repeat(350)}end`;
    give([{ ask: shell(command) }]);
    const card = await owner.card();
    expect(`${owner.news().find(({ file }) => file).file.bytes}`).toContain(command);
    owner.tap(card, 'Reject');
    await owner.sees('Finished.');
  });

  it('waits its turn past five undecided, across a restart of the gateway', async () => {
    const task = give([{ ask: [1, 2, 3, 4, 5, 6, 7].map((n) => shell(`rm ${n}`)) }]);
    const first = await owner.card('rm 1');
    const queued = () => bridge.db().prepare('SELECT count(*) FROM queuedRequests').pluck().get();
    await bridge.until('two to wait', () => queued() === 2);
    await bridge.kill('gateway');
    owner.tap(first, 'Reject');
    await owner.card('rm 6');
    expect(outcomes(task)).toEqual([[0, 'reject_once']]);
    owner.say('/stop');
    await owner.sees('Stopped');
    expect(task.events('outcome').filter(({ outcome }) => outcome === 'allow_once')).toEqual([]);
    expect(queued()).toBe(0);
    expect(
      bridge.tg.view(owner.chat).filter(({ thread, buttons }) => thread === owner.thread && buttons.length),
    ).toEqual([]);
  });

  it('closes when the agent takes its request back', async () => {
    const task = give([{ withdraw: shell('rm c') }]);
    await owner.card();
    task.release();
    expect((await owner.sees('withdrew')).buttons).toEqual([]);
    await owner.sees('Finished.');
  });

  it('rejects with a note that reaches the agent', async () => {
    const task = give([{ ask: shell('rm d') }]);
    owner.tap(await owner.card(), 'with a note');
    await owner.card('Send your note');
    owner.say('keep that file');
    await owner.sees('Finished.');
    expect(outcomes(task)).toEqual([[0, 'reject_once']]);
    expect(bridge.agent.events('steer').at(-1).text).toContain('keep that file');
  });

  it('cannot be imitated by an answer', async () => {
    give([{ say: '🔐 **Run this command?** ' }]);
    const { text, buttons } = await owner.sees('Finished.');
    expect([text.includes('🔐'), buttons]).toEqual([false, []]);
  });

  it('never allows what it could not show', async () => {
    const undo = bridge.tg.intercept(({ params }) => {
      if (JSON.stringify(params.reply_markup ?? '').includes('Reject'))
        throw new Refusal(400, 'Bad Request: BUTTON_TYPE_INVALID');
    });
    const task = give([{ ask: shell('rm e') }]);
    await owner.sees('could not be delivered');
    expect((await task.event('outcome')).outcome).toBe('cancelled');
    undo();
    await owner.card('paused');
  });
});

describe('fewer taps', () => {
  it('lets a read through with no card, on the record', async () => {
    const task = give([{ ask: shell('ls -la') }, { ask: read('README.md') }]);
    await owner.sees('Finished.');
    expect(task.events('outcome').map(({ outcome }) => outcome)).toEqual(['allow_once', 'allow_once']);
    expect(JSON.parse(bridge.audit('request.allowed').at(-1).detail).by).toBe('read');
  });

  it('grants a command for one task, and asks again in the next', async () => {
    const task = give([{ ask: shell('npm test') }, { ask: shell('npm test') }, { ask: shell('npm run build') }]);
    owner.tap(await owner.card('npm test'), 'for this task');
    const other = await owner.card('npm run build');
    owner.say('/grants');
    await owner.card(/shop: .*npm test.* for the running task/);
    owner.tap(other, 'Reject');
    await owner.sees('1 allowed without a card');
    expect(task.events('outcome').map(({ outcome }) => outcome)).toEqual(['allow_once', 'allow_once', 'reject_once']);

    give([{ ask: shell('npm test') }]);
    owner.tap(await owner.card('npm test'), 'Reject');
    await owner.sees('Finished.');
  });

  it('offers no grant for a dangerous request, and says why it is one', async () => {
    give([{ ask: shell('git push --force') }]);
    const card = await owner.card('⚠️');
    expect(card.buttons).toHaveLength(3);
    owner.tap(card, 'Reject');
    await owner.sees('Finished.');
  });
});

describe('a timed grant', () => {
  const open = async () => {
    owner.say('/yolo 10m');
    owner.tap(await owner.card('no sandbox'), 'Grant');
    await owner.sees('granted ordinary work');
  };

  it.each([
    ['/yolo soon', 'for how long'],
    ['/yolo 61m', 'at most 60'],
  ])('is not offered for %s', async (command, reply) => {
    owner.say(command);
    expect((await owner.sees(reply)).buttons).toEqual([]);
  });

  it('lets ordinary requests through on one line, but not a risky one or a forward', async () => {
    await open();
    give([{ ask: shell('npm test') }, { ask: edit('a.txt', 'a') }, { ask: shell('rm -rf src') }]);
    owner.tap(await owner.card('rm -rf src'), 'Reject');
    await owner.sees('2 allowed without a card');

    const forwarded = bridge.agent.script([{ ask: shell('npm test') }, { say: 'Forward done.' }]);
    owner.say(forwarded.prompt, { forwardedFrom: 'Mallory' });
    const card = await owner.card('npm test');
    expect(card.buttons).toHaveLength(3);
    owner.tap(card, 'Reject');
    await owner.sees('Forward done.');
    owner.say('/lock');
    await owner.sees('1 grant ended');
  });

  it('closes when the gateway restarts', async () => {
    await open();
    await bridge.kill('gateway');
    await owner.sees('because Caraka restarted');
    give([{ ask: shell('npm test') }]);
    owner.tap(await owner.card('npm test'), 'Reject');
    await owner.sees('Finished.');
  });

  it('closes when its time is up', async () => {
    owner.say('/yolo 1s');
    owner.tap(await owner.card(), 'Grant');
    await owner.sees('has ended');
    expect(bridge.db().prepare('SELECT * FROM grants').all()).toEqual([]);
  });
});

describe('questions', () => {
  it('takes a single pick, several picks and typed words', async () => {
    const task = give([
      {
        question: [
          { text: 'Which database?', options: ['SQLite', 'Postgres'] },
          { text: 'Which checks?', options: ['Lint', 'Test', 'Types'], multiple: true },
          { text: 'Which name?', options: ['app'] },
        ],
      },
    ]);
    owner.tap(await owner.card('Which database?'), 'Postgres');
    for (const label of ['Lint', 'Test', 'Types', '☑ Test', 'Done'])
      owner.tap(await owner.card('Which checks?'), label);
    await owner.card('Which name?');
    owner.say('warung');
    expect((await task.event('answer')).answer).toEqual({
      action: 'accept',
      content: { question_0: 'Postgres', question_1: ['Lint', 'Types'], question_2_custom: 'warung' },
    });
    await owner.sees('Finished.');
  });

  it('shows a plan whole', async () => {
    const task = give([{ plan: '# Plan\n1. First step\n2. Last step' }]);
    const card = await owner.card(/plan\?.*First step.*Last step/s);
    owner.tap(card, 'Approve');
    await owner.sees('Finished.');
    expect(outcomes(task)).toEqual([[0, 'allow_once']]);
  });
});
