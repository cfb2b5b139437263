// Which turns /undo, /redo and /diff are about, and who may undo them. The test plays the runner.
import { expect, it } from 'vitest';
import { askUndo, changedTurns, mayUndo, runsOfUndoCard } from '../../../services/gateway/core/runs/changed-turns.ts';
import { FEATURES } from '../../../services/gateway/features.ts';
import { COLLEAGUE, OPERATOR, ROOM, startInProcess } from '../../support/in-process.ts';

const PLAN = { type: 'plan', text: 'Restores a.txt', digest: 'digest' };
const UNDONE = { type: 'undone', text: '1 file restored.', paths: ['a.txt'] };

function start(options) {
  const gateway = startInProcess(options);
  const { ordersOf, settle, write, fromRunner } = gateway;
  const last = (type) => ordersOf(type).at(-1);
  const endRun = (run, outcome = 'done') => fromRunner({ type: 'run.ended', run, outcome, answer: { text: '' } });
  const report = (run, fields) =>
    fromRunner({
      type: 'run.evidence',
      run,
      files: 1,
      added: 2,
      removed: 0,
      checkpoints: 'differ',
      failedCommands: 0,
      ...fields,
    });

  /** Runs a task that changes a file, and returns its run. */
  function turn(who, evidence) {
    write('Fix the cart', who);
    const { run } = last('start');
    endRun(run);
    report(run, evidence);
    return run;
  }
  /** Sends a command that waits for the runner's evidence, and returns the last message in the chat. */
  function command(text, who) {
    write(text, who);
    settle(last('evidence.flush'), { type: 'done' });
    return last('send').text;
  }
  function card(text = '/undo', who = undefined) {
    command(text, who);
    settle(last('undo.plan'), PLAN);
    return gateway.lastCard();
  }
  function carryOut(text = '/undo', who = undefined) {
    const offered = card(text, who);
    gateway.tap(offered, offered.buttons[0].label, who);
    settle(last('undo'), UNDONE);
    return last('undo');
  }
  const events = () => gateway.database.prepare("SELECT event FROM audit WHERE event GLOB 'undo.*'").pluck().all();
  return { ...gateway, last, endRun, report, turn, command, card, carryOut, events };
}

const labelsOf = ({ buttons }) => buttons.map(({ label }) => label);

it('sends the evidence line silently and once, and keeps its buttons after a tap', () => {
  const { turn, report, last, tap, lastCard, database, ordersOf } = start();
  const run = turn();
  report(run);
  expect(ordersOf('send').filter(({ text }) => text.includes('📊'))).toMatchObject([{ kind: 'notice' }]);
  expect(database.prepare('SELECT state FROM sessionStates').pluck().all()).toEqual(['done']);
  tap(lastCard(), 'Diff');
  expect(last('diff.turn').run).toBe(run);
  expect([lastCard().type, labelsOf(lastCard())]).toEqual(['edit', ['Diff', 'Undo']]);
  tap(lastCard(), 'Undo');
  expect([last('undo.plan').targets, ordersOf('undo')]).toEqual([[run], []]);
});

it('names the commands where the app has no buttons', () => {
  const { turn, last, database } = start();
  database.exec("UPDATE peers SET capabilities = json_set(capabilities, '$.buttons', json('false'))");
  turn();
  expect(last('send').text).toMatch(/📊 1 file changed.*\n`\/diff last`.*`\/undo`/);
  expect(database.prepare('SELECT count(*) FROM choices').pluck().get()).toBe(0);
});

it('takes for the last turn one whose evidence comes after the command', () => {
  const { turn, write, last, endRun, report, settle } = start();
  turn();
  write('One more');
  const { run } = last('start');
  endRun(run);
  write('/undo');
  report(run);
  settle(last('evidence.flush'), { type: 'done' });
  expect(last('undo.plan').targets).toEqual([run]);
});

it('goes further back with each undo, and forward with each redo', () => {
  const { turn, carryOut, command, events } = start();
  const [first, second, third] = [turn(), turn(), turn()];
  expect(command('/undo 4')).toContain('Only 3 tasks');
  const undo = carryOut('/undo 2');
  expect(undo).toMatchObject({ targets: [third, second], digest: PLAN.digest });
  expect(carryOut('/redo').targets).toEqual([undo.request]);
  expect(command('/redo')).toContain('nothing to redo');
  expect([carryOut(), carryOut(), carryOut()].flatMap(({ targets }) => targets)).toEqual([third, second, first]);
  expect(command('/undo')).toContain('nothing to undo');
  expect(events().slice(0, 2)).toEqual(['undo.started', 'undo.done']);
});

it('keeps track of the files that are undone by themselves', () => {
  const { turn, carryOut, command, last, card, tap, ordersOf } = start();
  const run = turn();
  const spare = card('/undo a.txt');
  const [first, second] = [carryOut('/undo a.txt'), carryOut('/undo ./3')];
  expect(second).toMatchObject({ targets: [run], path: './3', fileUndos: [first.request] });
  expect(command('/undo a.txt')).toContain('That file is already undone');
  tap(spare, 'Undo');
  expect(ordersOf('undo')).toHaveLength(2);

  const whole = carryOut();
  expect([whole.path, whole.fileUndos]).toEqual([undefined, [first.request, second.request]]);
  const redone = [carryOut('/redo'), carryOut('/redo'), carryOut('/redo')];
  expect(redone.flatMap(({ targets }) => targets)).toEqual([whole, second, first].map(({ request }) => request));
  expect(command('/redo')).toContain('nothing to redo');
  command('/undo');
  expect(last('undo.plan').fileUndos).toEqual([]);
});

it('lists turns for the review page, and tells it how an undo that it asked for goes on', () => {
  const answers = [];
  const page = {
    commands: [{ name: 'page', about: { en: 'Page', id: 'Page' }, run: (gw) => askUndo(gw, wish) }],
    onUndoAnswered: (_gw, run, answer) => answers.push({ run, ...answer }),
  };
  const { gw, turn, write, settle, last, lastCard, tap, database } = start({ features: [...FEATURES, page] });
  const [older, run] = [turn(undefined, { checkpoints: 'uncounted' }), turn()];
  const place = { channel: 'channel-telegram', chat: { id: OPERATOR, room: false } };
  const wish = { place, by: { id: OPERATOR, name: 'Ann' }, run, path: 'a.txt' };
  expect(changedTurns(gw, { limit: 5 })).toMatchObject([
    { run, workspace: 'shop', title: 'Fix the cart', counts: { files: 1, added: 2, removed: 0 } },
    { run: older, counts: undefined },
  ]);
  const allowed = () =>
    [{}, { isRedo: true }, { by: { id: COLLEAGUE } }].map((each) => mayUndo(gw, { ...wish, ...each }));
  expect(allowed()).toEqual([true, false, false]);

  write('/page');
  settle(last('undo.plan'), { type: 'failed', text: 'In the way.' });
  expect(last('send').text).not.toContain('In the way.');
  write('/page');
  settle(last('undo.plan'), PLAN);
  const choice = database.prepare('SELECT * FROM choices WHERE id = ?').get(answers[1].choice);
  expect(runsOfUndoCard(gw, choice)).toEqual([run]);
  tap(lastCard(), 'Undo');
  settle(last('undo'), UNDONE);
  expect(answers).toEqual([
    { run, refusal: expect.stringContaining('In the way.') },
    { run, choice: choice.id },
    { run, done: expect.stringContaining('Undone') },
  ]);
  const [{ session }] = changedTurns(gw, { run });
  expect(changedTurns(gw, { session })).toMatchObject([{ run, undone: undefined, undoneFiles: [{ path: 'a.txt' }] }]);
  expect(allowed()).toEqual([false, true, false]);
});

it.each(['0', '21', '-1', '1.5', '1e1', 'all'])('explains itself after /undo %s', (argument) => {
  const { write, ordersOf } = start();
  expect(write(`/undo ${argument}`)).toContain('from 1 to 20');
  expect(ordersOf('evidence.flush')).toEqual([]);
});

it('lets a turn be undone whose changes could not be counted', () => {
  const { turn, lastCard } = start();
  turn(undefined, { files: 0, checkpoints: 'uncounted' });
  expect([lastCard().text, labelsOf(lastCard())]).toEqual([
    expect.stringContaining('not be counted'),
    ['Diff', 'Undo'],
  ]);
});

it('does not skip over a turn that has no checkpoint', () => {
  const { turn, command, last } = start();
  turn();
  turn(undefined, { files: 0, checkpoints: 'missing' });
  expect(last('send')).toMatchObject({ text: expect.stringContaining('cannot be undone') });
  expect(command('/undo')).toContain('No checkpoint was saved');
  expect(command('/diff last')).toContain('No checkpoint was saved');
});

it("lets a turn's sender or the operator undo it, and shows a group only its own turns", () => {
  const { turn, command, card, tap, last, database } = start();
  database.prepare("INSERT OR IGNORE INTO roomWorkspaces VALUES ('channel-telegram', ?, 'shop')").run(ROOM.id);
  const [operator, colleague] = [OPERATOR, COLLEAGUE].map((from) => ({ from, chat: ROOM }));
  const operators = turn(operator);
  expect(command('/undo', colleague)).toContain('Only the person who sent');
  const colleagues = turn(colleague);
  const direct = turn();
  expect(command('/undo 2', colleague)).toContain('Only the person who sent');
  expect(tap(card('/undo 2', operator), 'Undo', colleague).refused).toBe(true);
  expect(last('undo.plan').targets).toEqual([colleagues, operators]);
  command('/diff last', colleague);
  expect(last('diff.turn').run).toBe(colleagues);
  expect(command('/undo', { from: COLLEAGUE })).toContain('nothing to undo');
  card('/undo 2');
  expect(last('undo.plan').targets).toEqual([direct, colleagues]);
});

it("lets the operator tap the buttons of a colleague's turn, but not the colleague's own card", () => {
  const { turn, card, tap, last, lastCard, database } = start();
  database.prepare("INSERT OR IGNORE INTO roomWorkspaces VALUES ('channel-telegram', ?, 'shop')").run(ROOM.id);
  const [operator, colleague] = [OPERATOR, COLLEAGUE].map((from) => ({ from, chat: ROOM }));
  const run = turn(colleague);
  tap(lastCard(), 'Undo', operator);
  expect(last('undo.plan').targets).toEqual([run]);
  expect(tap(card('/undo', colleague), 'Undo', operator).refused).toBe(true);
  tap(card('/undo', operator), 'Undo', operator);
  expect(last('undo').targets).toEqual([run]);
  expect(database.prepare("SELECT actor FROM audit WHERE event = 'undo.started'").pluck().get()).toContain(OPERATOR);
});

it('refuses a read-only sender', () => {
  const telegram = { allowFrom: [OPERATOR, COLLEAGUE], modes: { [COLLEAGUE]: 'read-only' } };
  const { turn, command, events } = start({ config: { telegram } });
  turn({ from: COLLEAGUE });
  expect(command('/undo', { from: COLLEAGUE })).toContain('only read');
  expect(events()).toEqual(['undo.refused']);
});

it('changes nothing while work is running, or if the turn was undone by another card', () => {
  const { turn, card, write, command, tap, last, endRun, ordersOf, carryOut } = start();
  turn();
  const [early, spare] = [card(), card()];
  write('More work');
  expect(command('/undo')).toContain('Work is running');
  tap(early, 'Undo');
  expect([last('edit').text, ordersOf('undo')]).toEqual([expect.stringContaining('Work is running'), []]);
  endRun(last('start').run);
  carryOut();
  tap(spare, 'Undo');
  expect([last('edit').text, ordersOf('undo').length]).toEqual([expect.stringContaining('already undone'), 1]);
});

it('starts no run during an undo, and tells the agent once it can be told', () => {
  const { turn, card, tap, write, ordersOf, settle, last, endRun } = start();
  turn();
  tap(card(), 'Undo');
  write('/review');
  expect(ordersOf('start')).toHaveLength(1);
  settle(last('undo'), UNDONE);
  expect(last('start').prompt).toBe('/review');
  endRun(last('start').run);
  const isTold = ['failed', 'done', 'done'].map((outcome) => {
    write('Next');
    endRun(last('start').run, outcome);
    return /undid.*a\.txt/.test(last('start').prompt);
  });
  expect(isTold).toEqual([true, true, false]);
});

it('asks again if the plan has changed, and frees the queue', () => {
  const { turn, card, tap, write, settle, last, lastCard, ordersOf, endRun } = start();
  turn();
  tap(card(), 'Undo');
  write('Next');
  settle(last('undo'), { ...PLAN, text: 'Restores b.txt', digest: 'new' });
  expect([ordersOf('start').length, lastCard().text]).toEqual([2, expect.stringContaining('b.txt')]);
  const newCard = lastCard();
  endRun(last('start').run);
  tap(newCard, 'Undo');
  expect(last('undo').digest).toBe('new');
});

it('shows the last turn when plain /diff has nothing, but not when a revision was named', () => {
  const { turn, write, settle, last } = start();
  const run = turn();
  write('/diff main');
  settle(last('diff'), { type: 'nothing', text: 'No changes since main.' });
  expect(last('send').text).toBe('No changes since main.');
  write('/diff');
  settle(last('diff'), { type: 'nothing', text: 'No changes.' });
  settle(last('evidence.flush'), { type: 'done' });
  expect(last('diff.turn').run).toBe(run);
});
