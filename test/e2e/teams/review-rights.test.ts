// What each person of a team may see and decide on the review page. The test plays the page's service.
import { expect, it, onTestFinished } from 'vitest';
import { newId } from '../../../shared/base/ids.ts';
import { edit, shell } from '../../support/fakes/agent.ts';
import { ROOM } from '../../support/fakes/telegram.ts';
import { createPerson } from '../../support/person.ts';
import { connectReview, WITH_REVIEW } from '../../support/review-peer.ts';
import { IDS, outcomesOf, peopleWith, startTeam } from './team.ts';

const PUSH = 'git push --force origin main';
const NOTHING = { waiting: [], running: [], turns: [] };

async function start(options = {}) {
  const team = await startTeam({ ...options, config: { ...WITH_REVIEW, ...options.config } });
  const review = connectReview(team);
  onTestFinished(review.close);

  async function signIn(name, channel = 'telegram') {
    const user = team[name][channel];
    if (channel === 'telegram')
      return review.pageOf((await review.signIn({ initData: team.tg.initData({ from: Number(user.id) }) })).token);
    await user.say('/review');
    return review.open((await user.sees('#code=')).text);
  }
  /** The first card that waits on the page. */
  async function cardOn(page) {
    const { change } = await page.lists('a card', ({ waiting }) => waiting[0]);
    return { ...(await page.at(change).ask('change')).cards[0], change };
  }
  /** Has the agent change a file, and returns the evidence line. `allow` taps Allow on a card. */
  async function work(user, mention = '', allow = (card) => user.choose(card, 'Allow')) {
    await user.say(mention + team.agent.script([{ ask: edit('a.txt', 'one\n'), write: true }]).prompt);
    await allow(await user.card('+one'));
    return user.card('📊');
  }
  return { ...team, review, signIn, cardOn, work };
}

async function expectHidden(page, card) {
  const unknown = await page.at('turn:unknown').ask('change');
  expect(unknown.code).toBe('not-found');
  const comment = { id: newId(), comments: [], summary: 'Do it' };
  const replies = [
    page.ask('change'),
    page.read(),
    page.ask('undo'),
    page.ask('comment', comment),
    card && page.vote(card, 'allow'),
  ];
  for (const reply of replies.filter(Boolean)) expect(await reply).toEqual(unknown);
}

it('shows work in a direct chat to its person on any channel and to the operator, and to nobody else', async () => {
  const team = await start({
    workspaces: ['shop', 'blog'],
    people: { reviewer: { role: 'operator', workspaces: ['blog'] } },
  });
  const dev = team.dev.discord;
  await dev.choose(await team.work(dev, '@shop '), 'Review');
  const { change, person } = await team.review.open((await dev.sees('#code=')).text);
  const task = team.agent.script([{ ask: shell('npm test') }, { say: 'Tested.' }]);
  await dev.say(`@shop ${task.prompt}`);
  const [own, lead] = [(await team.signIn('dev')).at(change), (await team.signIn('lead')).at(change)];
  const card = await team.cardOn(own);
  expect(person.name).toBe('dev');

  for (const name of ['reviewer', 'intern', 'client']) {
    const page = await team.signIn(name);
    expect(await page.ask('overview')).toEqual(NOTHING);
    for (const hidden of [change, card.change]) await expectHidden(page.at(hidden), card);
  }
  expect(await lead.ask('overview')).toMatchObject({
    waiting: [],
    running: [{ workspace: 'shop' }],
    turns: [{ change }],
  });
  expect([(await lead.ask('change')).comments, (await lead.read()).list.total]).toEqual([undefined, 1]);
  expect((await lead.ask('comment', { id: newId(), comments: [], summary: 'Do it' })).refused).toBe(true);
  expect((await lead.at(card.change).ask('change')).cards).toMatchObject([
    { options: [], awaited: '⏳ Waiting for dev.' },
  ]);
  expect((await lead.vote(card, 'allow')).text).toContain('Only the person');

  expect(await own.vote(card, 'allow')).toEqual({});
  for (const user of [dev, team.dev.telegram]) await user.sees('Allowed by dev');
  expect(team.rows('review.voted')).toMatchObject([{ actor: `telegram:${IDS.dev.telegram}`, choice: card.id }]);
  const next = team.agent.script([{ say: 'Addressed.' }]);
  expect(await own.ask('comment', { id: newId(), comments: [], summary: next.prompt })).toEqual({});
  await dev.sees('Addressed.');

  await team.restartWith({
    people: peopleWith({ dev: { workspaces: ['blog'] }, reviewer: { role: 'operator', workspaces: ['blog'] } }),
  });
  expect(await own.ask('overview')).toEqual(NOTHING);
  await expectHidden(own);
});

it('shows a group’s turn to those who tap Review there, and lets them do only what they could in the group', async () => {
  const team = await start();
  const inRoom = (name) => createPerson(team.tg, { from: Number(IDS[name].telegram), chat: ROOM }, team.until);
  const dev = inRoom('dev');
  const line = await team.work(dev, `@${team.tg.bot.username} `, (card) => dev.tap(card, 'Allow'));
  const { change } = await (await team.signIn('dev')).lists('the turn', ({ turns }) => turns[0]);
  const viewer = (await team.signIn('client')).at(change);
  await expectHidden(viewer);

  inRoom('client').tap(line, 'Review');
  await team.client.telegram.card('Review');
  const invitation = team.tg.view(Number(IDS.client.telegram)).at(-1);
  expect((await team.review.open(team.tg.openApp(invitation))).change).toBe(change);
  expect(await viewer.ask('change')).toMatchObject({ mayUndo: false, comments: 'task' });
  expect((await viewer.ask('undo')).refused).toBe(true);
  const task = team.agent.script([{ ask: shell('rm a.txt') }]);
  await viewer.ask('comment', { id: newId(), comments: [], summary: task.prompt });
  expect((await task.event('outcome')).outcome).toBe('reject_once');
  await dev.sees('client sent the agent');
  expect(team.tg.view(ROOM).find(({ id }) => id === line.id).buttons).toEqual(line.buttons);

  await team.restartWith({ telegram: { allowChats: [] } });
  await expectHidden(viewer);
});

it('leaves a guest’s request to a member, whose note does not pass for the guest’s', async () => {
  const team = await start();
  const task = team.agent.script([{ ask: shell('npm test') }, { wait: true }]);
  await team.intern.telegram.say(task.prompt);
  const [guest, member] = [await team.signIn('intern'), await team.signIn('dev')];
  const card = await team.cardOn(member);
  expect((await guest.ask('overview')).waiting).toEqual([]);
  expect((await guest.at(card.change).ask('change')).cards).toMatchObject([{ options: [] }]);
  expect((await guest.vote(card, 'allow')).refused).toBe(true);
  expect(await member.vote(card, 'reject', 'Not now')).toEqual({});
  expect((await task.event('outcome')).outcome).toBe('reject_once');
  expect(team.rows('run.steered')).toMatchObject([{ person: 'dev' }]);

  await team.intern.telegram.say('/lock');
  await team.intern.telegram.sees('You are signed out');
  expect([(await guest.ask('overview')).code, (await member.ask('overview')).code]).toEqual(['signed-out', undefined]);
});

it('counts the page as the channel that signed it in, and needs the second person too', async () => {
  const team = await start({
    workspaces: [{ slug: 'shop', secondApproval: ['reviewer'] }],
    people: { dev: { confirmOn: 'discord' } },
  });
  const task = team.agent.script([{ ask: shell(PUSH) }, { say: 'Pushed.' }]);
  const dev = team.dev.telegram;
  await dev.say(task.prompt);
  const chatCard = await dev.card(PUSH);
  const [page, second] = [await team.signIn('dev'), await team.signIn('reviewer')];
  const card = await team.cardOn(page);
  expect(await page.vote(card, 'allow')).toEqual({});
  await dev.sees('dev chose “Allow”');
  await dev.choose(chatCard, 'Allow');
  expect((await (await team.signIn('dev')).vote(card, 'allow')).refused).toBe(true);
  expect((await page.ask('overview')).waiting).toEqual([]);
  const [afterVote] = (await page.at(card.change).ask('change')).cards;
  expect([afterVote.awaited, afterVote.options[0].value]).toEqual([
    expect.stringContaining('you on Discord'),
    'reject',
  ]);

  expect(await second.vote(await team.cardOn(second), 'allow')).toEqual({});
  expect(team.rows('choice.decided')).toEqual([]);
  expect(await (await team.signIn('dev', 'discord')).vote(card, 'allow')).toEqual({});
  await dev.sees('Pushed.');
  expect(outcomesOf(task)).toEqual(['allow_once']);
});

it('keeps cards about Caraka’s own rules off the page, and holds comments to the limit on messages', async () => {
  const team = await start({ config: { limits: { messagesPerMinute: 3 } } });
  const lead = team.lead.telegram;
  await team.work(lead);
  const page = await team.signIn('lead');
  const { change } = await page.lists('the turn', ({ turns }) => turns[0]);
  await lead.say('/yolo 30m');
  await lead.card();
  const card = team.db().prepare('SELECT id, digest, options FROM choices ORDER BY rowid DESC').get();
  expect((await page.ask('overview')).waiting).toEqual([]);
  expect((await page.vote(card, JSON.parse(card.options)[0].value)).code).toBe('not-found');

  const send = () => page.at(change).ask('comment', { id: newId(), comments: [], summary: 'Again' });
  await team.until('the limit', async () => (await send()).text?.includes('too many messages'));
});
