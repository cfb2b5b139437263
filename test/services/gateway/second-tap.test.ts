// Ways in which one person might get round the second tap, or a guest round a member's decision.
import { expect, it } from 'vitest';
import { newId } from '../../../shared/base/ids.ts';
import { ROOM, startInProcess } from '../../support/in-process.ts';

const [LEAD, REVIEWER, INTERN, BLOGGER] = ['1', '2', '3', '4'];
const PEOPLE = [
  { name: 'lead', role: 'operator', telegram: LEAD },
  { name: 'reviewer', role: 'member', telegram: REVIEWER },
  { name: 'intern', role: 'guest', telegram: INTERN },
  { name: 'blogger', role: 'member', telegram: BLOGGER, workspaces: ['blog'] },
];
const INSIDE_AND_DANGEROUS = { form: 'command', risk: 'dangerous', sandbox: 'inside' };

function start(shop = {}, blog = undefined) {
  const workspaces = [{ slug: 'shop', ...shop }, ...(blog ? [{ slug: 'blog', ...blog }] : [])];
  const gateway = startInProcess({
    config: {
      workspaces: workspaces.map((workspace) => ({ path: '/tmp', agent: 'scripted', ...workspace })),
      people: PEOPLE.slice(0, blog ? 4 : 3),
      telegram: { allowChats: [ROOM.id] },
      projectRoots: ['/tmp'],
    },
  });
  const { ordersOf, fromRunner } = gateway;
  const cardOf = (id) => ordersOf('send').findLast(({ to, buttons }) => to.chat.id === id && buttons);
  return {
    ...gateway,
    cardOf,
    choose: (id, label, card = cardOf(id)) => gateway.tap(card, label, { from: id }),
    decisions: () => ordersOf('decide').map(({ decision }) => decision),
    begin(text, sending = { from: LEAD }) {
      gateway.write(text, sending);
      return ordersOf('start').at(-1);
    },
    ask(run, assessed) {
      const request = { call: newId(), digest: 'd', title: 'Tool', body: { text: 'the request' }, ...assessed };
      fromRunner({ type: 'permission', run, id: newId(), request });
    },
    end: (run) => fromRunner({ type: 'run.ended', run, outcome: 'done', answer: { text: 'Done.' } }),
  };
}

it('lets no timed grant excuse a dangerous command where the sandbox is off', () => {
  const { write, choose, begin, ask, decisions } = start({ sandbox: false, secondApproval: ['reviewer'] });
  write('/yolo 15', { from: LEAD });
  choose(LEAD, '');
  const { run, sandbox, sandboxGranted } = begin('Clean up');
  expect([Boolean(sandbox), sandboxGranted]).toEqual([true, false]);
  ask(run, INSIDE_AND_DANGEROUS);
  choose(LEAD, 'Allow');
  expect(decisions()).toEqual([]);
  choose(REVIEWER, 'Allow');
  expect(decisions()).toEqual(['allow']);
});

it('takes both taps to grant a host to a tool that the sandbox does not confine', () => {
  const { choose, begin, ask, decisions } = start({ sandbox: true, secondApproval: ['reviewer'] });
  const scopes = [{ kind: 'host', value: 'a.example', mayLast: true }];
  const { run } = begin('Look it up');
  ask(run, { form: 'other', risk: 'unknown', scopes });
  choose(LEAD, 'Allow for this task');
  expect(decisions()).toEqual([]);
  choose(REVIEWER, 'Allow for this task');
  ask(run, { form: 'host', risk: 'unknown', scopes });
  expect(decisions()).toEqual(['allow', 'allow']);
});

it("applies no grant to work that the agent begins by itself after a guest's task", () => {
  const { begin, end, fromRunner, ask, decisions, lastCard } = start({ sandbox: true });
  end(begin('Clean up later', { from: INTERN, chat: ROOM }).run);
  const { run, session } = begin('Thanks', { from: REVIEWER, chat: ROOM });
  end(run);
  fromRunner({ type: 'run.adopted', run: 'own', session });
  ask('own', INSIDE_AND_DANGEROUS);
  expect([decisions(), lastCard().text]).toEqual([[], expect.stringContaining('the request')]);
});

it("counts only a person's latest option, and asks nobody who cannot see every workspace", () => {
  const gateway = start({ secondApproval: ['reviewer'] }, { secondApproval: ['blogger'] });
  const { write, settle, ordersOf, choose, cardOf } = gateway;
  write('/ws add api', { from: LEAD });
  settle(ordersOf('project.find')[0], { type: 'project', path: '/tmp/api', slug: 'api', agent: 'scripted' });
  choose(LEAD, 'without');
  const olderCard = cardOf(REVIEWER);
  choose(LEAD, 'with the sandbox');
  const newerCard = cardOf(REVIEWER);
  choose(REVIEWER, 'without', olderCard);
  expect([ordersOf('project.add'), cardOf(BLOGGER)]).toEqual([[], undefined]);
  choose(REVIEWER, 'with the sandbox', newerCard);
  expect(ordersOf('project.add')).toMatchObject([{ sandbox: true }]);
});

it("takes both taps to resume after a colleague's lock", () => {
  const { write, choose, database } = start({ sandbox: true, secondApproval: ['reviewer'] });
  const locks = () => database.prepare('SELECT workspace FROM locks').pluck().all();
  write('/lock', { from: REVIEWER });
  write('/grants', { from: LEAD });
  choose(LEAD, 'Resume');
  choose(LEAD, 'Resume');
  expect(locks()).toEqual(['shop']);
  choose(REVIEWER, 'Resume');
  expect(locks()).toEqual([]);
});

it("does not run a second approver's note under the sender's grants", () => {
  const { write, choose, begin, ask, settle, ordersOf, database } = start({ secondApproval: ['reviewer'] });
  ask(begin('Publish').run, { form: 'command', risk: 'dangerous' });
  choose(REVIEWER, 'with a note');
  write('Do something else', { from: REVIEWER });
  settle(ordersOf('steer')[0], { type: 'failed', text: '' });
  expect(database.prepare('SELECT origin FROM runs ORDER BY seq').pluck().all()).toEqual(['typed', 'forward']);
});

it("keeps a guest's forks from using up a member's", () => {
  const { write, ordersOf } = start();
  for (const from of [INTERN, REVIEWER]) for (let count = 0; count < 5; count++) write('/fork Try it', { from });
  expect(ordersOf('fork.open')).toHaveLength(8);
});
