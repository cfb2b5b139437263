// What one person does on the review page: reads a turn, comments, undoes, and decides cards. The test plays its service.
import { afterAll, afterEach, beforeAll, expect, it } from 'vitest';
import { newId } from '../../../../shared/base/ids.ts';
import { edit, shell } from '../../../support/fakes/agent.ts';
import { Refusal } from '../../../support/fakes/telegram.ts';
import { connectReview, WITH_REVIEW } from '../../../support/review-peer.ts';
import { sh, startForks } from '../../agent-runner/features/forks/rig.ts';

const LONG_TEXT = Array.from({ length: 60 }, (_, index) => `line ${index}\n`).join('');
const labelsOf = ({ buttons }) => buttons.map(({ text }) => text);
const comment = (text, fields) => ({ path: 'a.txt', side: 'new', line: 1, quote: 'one', text, ...fields });

let rig;
let review;
beforeAll(async () => {
  rig = await startForks({ config: WITH_REVIEW });
  review = connectReview(rig);
});
afterEach(() => rig.settled());
afterAll(() => {
  review?.close();
  return rig?.close();
});

const open = (card) => review.open(rig.tg.openApp(card));

function begin(...steps) {
  const [person, task] = [rig.person(), rig.agent.script(steps)];
  person.say(task.prompt);
  return { person, task };
}

async function turn(script) {
  const { person, task } = begin({ ask: shell(script), execute: true }, { say: 'Done.' });
  person.tap(await person.card(script), 'Allow');
  const line = await person.card('📊');
  return { person, task, line, page: await open(line) };
}

it('opens a turn from its evidence line, and gives the agent its comments as one task', async () => {
  const { person, task, line, page } = await turn('echo one > a.txt; echo two > b.txt');
  expect(labelsOf(line)).toEqual(['Diff', 'Undo', 'Review']);
  const counts = { files: 2, added: 2, removed: 0 };
  expect(await page.ask('change')).toMatchObject({
    kind: 'turn',
    title: task.prompt,
    workspace: 'shop',
    counts,
    comments: 'task',
    mayUndo: true,
  });
  expect((await page.ask('overview')).turns[0]).toMatchObject({ change: page.change, counts, isUndone: false });
  expect((await page.read()).list.files.map(({ path }) => path)).toEqual(['a.txt', 'b.txt']);
  expect((await page.read(['b.txt'])).contents).toMatchObject([{ patch: expect.stringContaining('+two') }]);
  expect(rig.audit('review.opened').filter(({ detail }) => detail.includes(page.change))).toHaveLength(1);
  person.say('/review');
  expect((await open(await person.card('Review'))).change).toBe(page.change);

  const next = rig.agent.script([{ say: 'Addressed.' }]);
  const comments = [comment('Say *uno*'), comment(next.prompt, { path: 'b.txt', side: 'old', line: 7, quote: 'x\ny' })];
  const sending = { id: newId(), comments, summary: '/clear is not a command here' };
  expect(await page.ask('comment', { id: newId(), comments: [], summary: ' ' })).toMatchObject({ refused: true });
  expect([await page.ask('comment', sending), await page.ask('comment', sending)]).toEqual([{}, {}]);
  expect((await person.sees('2 review comments')).text).toContain('a.txt:1 Say *uno*');
  expect((await person.sees('Addressed.')).thread).toBe(line.thread);
  await rig.settled();
  const [first, second, ...more] = [...task.events('prompt'), ...next.events('prompt')];
  expect([second.sessionId, more]).toEqual([first.sessionId, []]);
  expect(second.text).toMatch(/^I have reviewed.*\n\n\/clear is not a command here\n\n/);
  expect(second.text).toContain(`a.txt:1: Say *uno*\n> one\n\nb.txt:7 (before the change): ${next.prompt}\n> x\n> y`);

  person.say('/close');
  await page.shows('the closed session', (change) => !change.comments);
  expect((await page.ask('comment', { ...sending, id: newId() })).text).toContain('closed');
});

it('undoes one file and then the turn, by votes that the chat shows, and reports a collision', async () => {
  const { person, page } = await turn('echo 1 > c.txt; echo 2 > d.txt');
  async function carryOut(params) {
    expect(await page.ask('undo', params)).toEqual({});
    const plan = await page.shows('the plan', ({ cards }) => cards[0]);
    expect((await page.vote({ ...plan, digest: 'another' }, 'undo')).text).toContain('not the one');
    expect(await page.vote(plan, 'undo')).toEqual({});
    return page.shows('the result', (change) => change.progress?.state === 'done' && change);
  }
  expect(await carryOut({ path: 'c.txt' })).toMatchObject({ undonePaths: ['c.txt'], isUndone: false, cards: [] });
  expect(rig.inMain('ls [cd].txt')).toBe('d.txt');
  await person.sees('User1001 chose Undo');

  rig.inMain('echo mine > d.txt');
  await page.ask('undo');
  expect(await page.shows('the collision', ({ progress }) => progress?.state === 'failed' && progress.text)).toContain(
    'd.txt',
  );
  rig.inMain('echo 2 > d.txt');
  expect(await carryOut()).toMatchObject({ isUndone: true });
  expect((await page.ask('undo')).refused).toBe(true);
  expect(await carryOut({ redo: true })).toMatchObject({ isUndone: false });
  expect(rig.inMain('cat d.txt')).toBe('2');
});

it('shows how an undo ends that was planned in the chat and decided on the page', async () => {
  const { person, page } = await turn('echo 1 > i.txt');
  async function planInChat() {
    person.say('/undo');
    const { change } = await page.lists('the plan', ({ waiting }) => waiting[0]);
    expect(change).toBe(page.change);
    return (await page.ask('change')).cards[0];
  }
  const plan = await planInChat();
  rig.inMain('echo mine > i.txt');
  await page.vote(plan, 'undo');
  expect(await page.shows('the collision', ({ progress }) => progress?.state === 'failed' && progress.text)).toContain(
    'i.txt',
  );
  rig.inMain('echo 1 > i.txt');
  await page.vote(await planInChat(), 'undo');
  expect(await page.shows('the result', (change) => change.progress?.state === 'done' && change)).toMatchObject({
    isUndone: true,
  });
});

it('decides a long card once, and only with one of its options', async () => {
  const { person, task } = begin({ ask: shell('npm test') }, { ask: edit('long.txt', LONG_TEXT) }, { say: 'Written.' });
  const shortCard = await person.card('npm test');
  expect(labelsOf(shortCard)).not.toContain('Review');
  person.tap(shortCard, 'Allow');
  const chatCard = await person.card('line 0');
  expect(labelsOf(chatCard).join()).toMatch(/^Allow,Reject,.*,Review$/);
  const page = await open(chatCard);
  const {
    cards: [card],
    comments,
  } = await page.ask('change');
  expect([comments, card.noteWith, card.text]).toEqual(['note', 'reject', expect.stringContaining('+line 59')]);
  expect((await page.ask('change', { brief: true })).cards).toEqual([{ ...card, text: '' }]);
  expect(await page.ask('overview')).toMatchObject({
    waiting: [{ change: page.change }],
    running: [{ state: 'awaiting' }],
  });
  expect((await page.read()).code).toBe('not-found');

  for (const [value, note] of [['anything'], ['note'], ['typed', 'yes'], ['typed'], ['allow', 'and push it']])
    expect((await page.vote(card, value, note)).text).toContain('does not take that answer');
  expect(task.events('outcome')).toHaveLength(1);
  expect(await page.vote(card, 'allow')).toEqual({});
  expect((await page.vote(card, 'reject')).text).toContain('already closed');
  expect(await person.sees(/long.txt.*Allowed by User1001/s)).toMatchObject({ id: chatCard.id, buttons: [] });
  await person.sees('Written.');
  expect(task.events('outcome').map(({ outcome }) => outcome)).toEqual(['allow_once', 'allow_once']);
  expect(await page.ask('change')).toMatchObject({
    cards: [],
    closed: { outcome: expect.stringContaining('Allowed by') },
  });
  await rig.kill('gateway');
  expect((await page.ask('change')).closed.outcome).toContain('User1001 chose “Allow”');
});

it('rejects an open request with the comments as its note', async () => {
  const { person, task } = begin({ ask: edit('long.txt', LONG_TEXT) }, { wait: true });
  const page = await open(await person.card('line 0'));
  expect(await page.ask('comment', { id: newId(), comments: [comment('Too long')] })).toEqual({});
  expect((await task.event('outcome')).outcome).toBe('reject_once');
  expect((await rig.until('the note', () => rig.agent.events('steer').at(-1))).text).toMatch(
    /I rejected.*a\.txt.*Too long/s,
  );
  task.release();
});

it('follows an agent’s questions live, and signals nothing for the page’s own reading', async () => {
  const { page } = await turn('echo 1 > e.txt');
  await rig.settled();
  review.signals.length = 0;
  const questions = [
    { text: 'Which colour?', options: ['Red', 'Blue'] },
    { text: 'Which size?', options: ['S', 'L'] },
  ];
  const { task } = begin({ question: questions });
  await rig.until('the signal', () => review.signals.some(({ type }) => type === 'review.changed'));
  const first = page.at((await page.lists('the question', ({ waiting }) => waiting[0])).change);
  await first.vote((await first.ask('change')).cards[0], '1');
  const second = page.at((await first.ask('change')).replacedBy);
  await second.vote((await second.ask('change')).cards[0], 'typed', 'Huge');
  expect(JSON.stringify((await task.event('answer')).answer)).toMatch(/Blue.*Huge/);

  const changeCount = () => review.signals.filter(({ type }) => type === 'review.changed').length;
  await rig.until('reads that cause no signal', async () => {
    const before = changeCount();
    for (let count = 0; count < 5; count++) await Promise.all([page.read(), page.ask('change'), page.ask('overview')]);
    return changeCount() === before;
  });
});

it('merges a fork only as the page showed it', async () => {
  rig.inMain('git add -A; git commit -qm Work --allow-empty');
  const fork = await rig.fork([sh('echo forked > f.txt')]);
  const page = await open(await fork.card());
  const {
    kind,
    comments,
    cards: [card],
  } = await page.ask('change');
  expect([kind, comments, card.options.map(({ value }) => value)]).toEqual([
    'fork',
    'task',
    ['merge', 'keep', 'branch', 'discard'],
  ]);
  await page.read();
  expect((await page.read()).contents).toMatchObject([{ path: 'f.txt', patch: expect.stringContaining('+forked') }]);

  rig.inMain(`echo unseen > ${fork.top}/g.txt`);
  await page.vote(card, 'merge');
  const { replacedBy, progress } = await page.shows('the new card', (change) => change.replacedBy && change);
  expect([progress.state, rig.inMain('git status --short; git log -1 --format=%s')]).toEqual(['failed', 'Work']);
  const newer = page.at(replacedBy);
  expect((await newer.read()).list.total).toBe(2);
  await newer.vote((await newer.ask('change')).cards[0], 'merge');
  expect(await newer.shows('the merge', (change) => change.progress?.state === 'done' && change)).toMatchObject({
    progress: { text: expect.stringContaining('Merged into') },
    cards: [],
  });
  expect(rig.inMain('cat f.txt')).toBe('forked');
  expect((await newer.read()).text).toContain('fork has ended');
  await fork.removed();
});

it('still delivers a card whose Mini App Telegram refuses, and then gives a link', async ({ onTestFinished }) => {
  onTestFinished(
    rig.tg.intercept(({ params }) => {
      if (JSON.stringify(params).includes('web_app')) throw new Refusal(400, 'Bad Request: BUTTON_URL_INVALID');
    }),
  );
  const { person, task } = begin({ ask: edit('long.txt', LONG_TEXT) });
  const card = await person.card('line 0');
  person.tap(card, 'Review');
  const link = await person.sees('#code=');
  expect(link.thread).toBe(card.thread);
  expect((await (await review.open(link.text)).ask('change')).cards).toHaveLength(1);
  person.tap(card, 'Reject');
  expect((await task.event('outcome')).outcome).toBe('reject_once');
});

it('reads once a restarting runner is back', async () => {
  const { page } = await turn('echo 1 > h.txt');
  await rig.stop('agent-runner');
  const reading = page.read();
  await rig.start('agent-runner');
  expect((await reading).list.total).toBe(1);
});
