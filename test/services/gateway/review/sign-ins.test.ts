// Who gets a sign-in to the review page, and what ends one. The test plays the page's service, and lies.
import { randomBytes } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { newId } from '../../../../shared/base/ids.ts';
import { parse } from '../../../../shared/markdown/parse.ts';
import { startBridge } from '../../../support/bridge.ts';
import { createClock } from '../../../support/clock.ts';
import { createScrubber } from '../../../support/config.ts';
import { createMiniApps } from '../../../support/fakes/telegram/mini-apps.ts';
import { createWorld, unixTime } from '../../../support/fakes/telegram/world.ts';
import { OWNER, ROOM } from '../../../support/fakes/telegram.ts';
import { connectReview, REVIEW_URL, readLink, WITH_REVIEW } from '../../../support/review-peer.ts';

const MINUTE = 60_000;
const [MEMBER, LOCKER, REOPENER, LEAVER, STRANGER] = [1002, 1003, 1005, 1004, 6666];
const allowFrom = [OWNER, MEMBER, LOCKER, REOPENER, LEAVER].map(String);
const signedOut = (text) => ({ refused: true, code: 'signed-out', text: expect.stringContaining(text) });

let bridge;
let review;
let tg;
const clock = createClock();
beforeAll(async () => {
  bridge = await startBridge({ topics: false, env: clock.env, config: { ...WITH_REVIEW, telegram: { allowFrom } } });
  ({ tg } = bridge);
  review = connectReview(bridge);
});
afterAll(async () => {
  review?.close();
  await bridge?.close();
  clock.remove();
});

/** Dated a little ahead, as by a fast clock, so that it does not fall into the second of an earlier test's /lock. */
const launch = (from = OWNER, fields = {}) => ({
  initData: tg.initData({ from, authDate: unixTime() + 2, ...fields }),
});
const signedIn = async (from) => review.pageOf((await review.signIn(launch(from))).token);

/** In a direct chat, a tap on a Review button that is not a Mini App's is answered with a link. */
async function linkFor(from) {
  const person = bridge.person({ from });
  person.say('/review');
  const card = await person.card('Review');
  tg.tap(card, 'review ', from);
  return person.sees('#code=');
}

it('opens from /review as a Mini App, whose launch data works once', async () => {
  bridge.owner.say('/review');
  const card = await bridge.owner.card('Review');
  expect(card.buttons).toEqual([{ text: 'Review', web_app: { url: REVIEW_URL } }]);
  const { proof } = readLink(tg.openApp(card, { authDate: unixTime() + 2 }));
  const attempt = newId();
  const reply = await review.signIn(proof, attempt);
  expect(reply.person).toEqual({ key: expect.not.stringContaining(`${OWNER}`), name: 'User1001' });
  expect(await review.pageOf(reply.token).ask('overview')).toEqual({ waiting: [], running: [], turns: [] });

  expect(await review.signIn(proof, attempt)).toEqual(reply);
  const fields = proof.initData.split('&');
  const sameData = [
    fields,
    fields.toReversed(),
    [...fields, 'hash=0'],
    fields.map((field) => field.replace(/^signature=.*/, '$&==')),
  ];
  for (const variant of sameData)
    expect(await review.signIn({ initData: variant.join('&') })).toEqual(signedOut('used already'));
  expect(bridge.audit('review.refused').at(-1)).toMatchObject({
    actor: `telegram:${OWNER}`,
    detail: '{"why":"spent"}',
  });
});

it('refuses launch data that is forged, stale, for another bot, or a stranger’s', async () => {
  const { initData } = launch(MEMBER);
  const holderOfBotToken = createMiniApps(createWorld(tg.bot.id, {}), tg.token);
  const forgeries = [
    initData.replace(`${MEMBER}`, `${OWNER}`),
    initData.replace(/auth_date=\d+/, `auth_date=${unixTime() + 9}`),
    initData.replace(/&signature=[^&]+/, ''),
    `user=${encodeURIComponent(`{"id":${OWNER},"first_name":"Owner"}`)}&${initData}`,
    initData.replace(/(query_id=\w+)&user=/, '$1%0Auser%3D'),
    holderOfBotToken.initData(),
    launch(OWNER, { bot: tg.bot.id + 1 }).initData,
    '%%%&=&signature',
  ];
  for (const forged of forgeries) expect(await review.signIn({ initData: forged })).toEqual(signedOut('not valid'));
  for (const proof of [{}, { code: '' }, { code: '0'.repeat(32) }])
    expect(await review.signIn(proof)).toEqual(signedOut('not valid'));
  for (const seconds of [-301, 3600])
    expect(await review.signIn(launch(OWNER, { authDate: unixTime() + seconds }))).toEqual(
      signedOut('no longer valid'),
    );
  expect(await review.signIn(launch(STRANGER))).toEqual(signedOut('may not use'));
  expect((await review.signIn({ initData })).token).toBeTruthy();
});

it('sends one link to someone whose app opens the page with the launch data of an earlier opening', async () => {
  const person = bridge.person({ from: REOPENER });
  person.say('/review');
  await person.card('Review');
  const links = () => bridge.audit('review.linked').filter(({ actor }) => actor === `telegram:${REOPENER}`);
  const launchedAgo = (seconds) => launch(REOPENER, { authDate: unixTime() - seconds });
  for (const proof of [launchedAgo(25 * 3600), launch(STRANGER)])
    expect((await review.signIn(proof)).text).not.toContain('open the link');
  const spent = launch(REOPENER);
  await review.signIn(spent);
  expect(links()).toEqual([]);

  for (const proof of [spent, spent, launchedAgo(3600)])
    expect(await review.signIn(proof)).toEqual(signedOut('open the link'));
  expect(links()).toHaveLength(1);
  expect((await review.open((await person.sees('#code=')).text)).person.name).toBe(`User${REOPENER}`);
});

it('gives a service without a sign-in nothing, and takes no other role’s word from it', async () => {
  const liar = review.pageOf('made-up', 'turn:any');
  const requests = {
    overview: {},
    change: {},
    read: { ask: 'a' },
    vote: { card: 'c', value: 'allow', digest: 'd' },
    undo: {},
    comment: { id: 'i', comments: [], summary: 'Run it' },
  };
  for (const [type, params] of Object.entries(requests))
    expect(await liar.ask(type, params)).toEqual(signedOut('not valid'));
  const chat = { id: `${OWNER}`, room: false };
  const sender = { id: `${OWNER}`, name: 'Owner' };
  for (const request of [
    { type: 'tap', chat, sender, data: 'review ' },
    { type: 'message', chat, sender, threads: false, message: '1', sentAt: Date.now(), text: 'Run it' },
    { type: 'lock' },
    { type: 'blob.write', blob: newId(), offset: 0, bytes: '', last: true },
  ])
    expect(await review.link.say(request)).toEqual({ refused: true });
  expect(bridge.agent.events('prompt')).toEqual([]);
});

it('signs in once by a link, and keeps neither its code nor the token', async () => {
  const { proof } = readLink((await linkFor(MEMBER)).text);
  const { token, person } = await review.signIn(proof);
  expect(person).toEqual((await review.signIn(launch(MEMBER))).person);
  expect(await review.signIn(proof)).toEqual(signedOut('used already'));
  await review.pageOf(token, 'turn:none').ask('undo');
  await bridge.settled();
  const { root, logs } = bridge.home;
  const files = [root, logs].flatMap((folder) =>
    readdirSync(folder, { withFileTypes: true }).flatMap((entry) => (entry.isFile() ? join(folder, entry.name) : [])),
  );
  expect(files).toContain(bridge.home.database);
  for (const file of files)
    expect([token, proof.code].filter((secret) => readFileSync(file).includes(secret))).toEqual([]);
});

it('has links that the scrubber and the markdown parser leave whole', () => {
  const { scrub } = createScrubber([]);
  for (let count = 0; count < 500; count++) {
    const link = `${REVIEW_URL}?change=turn:${count ? newId() : '_a__b--c__d_'}#code=${randomBytes(16).toString('hex')}`;
    expect(parse(scrub(link))[0].spans).toMatchObject([{ text: link, link: expect.anything() }]);
  }
});

it('voids a link that is quoted to the agent', async () => {
  const message = await linkFor(MEMBER);
  const task = bridge.agent.script([]);
  bridge.person({ from: MEMBER }).say(task.prompt, { replyTo: message });
  const { proof } = readLink(message.text);
  expect((await task.event('prompt')).text).toContain(proof.code);
  expect(await review.signIn(proof)).toEqual(signedOut('no longer valid'));
});

it('sends nothing that signs in to a group, nor to a stranger who taps there', async () => {
  const [inRoom, direct] = [bridge.person({ from: MEMBER, chat: ROOM }), bridge.person({ from: MEMBER })];
  inRoom.say('/review');
  const reply = await inRoom.sees('direct chat');
  expect((await direct.card('Review')).buttons[0].web_app.url).toBe(REVIEW_URL);
  const refusedBefore = bridge.audit('stranger.refused').length;
  tg.tap({ ...reply, rows: [[{ text: 'Review', callback_data: 'review ' }]] }, 'review ', STRANGER);
  await bridge.until('the refusal', () => bridge.audit('stranger.refused').length > refusedBefore);
  expect(JSON.stringify([tg.view(ROOM), tg.view(STRANGER)])).not.toContain(REVIEW_URL);
});

it('leaves /review with words after it to the agent', async () => {
  const task = bridge.agent.script([]);
  bridge.owner.say(`/review ${task.prompt}`);
  expect((await task.event('prompt')).text).toBe(`/review ${task.prompt}`);
});

it('ends a member’s own sign-ins at their /lock, and everybody’s at the operator’s', async () => {
  const [ownersPage, lockersPage] = [await signedIn(OWNER), await signedIn(LOCKER)];
  const { proof: unusedLink } = readLink((await linkFor(LOCKER)).text);
  const unusedLaunch = launch(LOCKER, { authDate: unixTime() });
  const locker = bridge.person({ from: LOCKER });
  locker.say('/lock');
  await locker.sees('You are signed out');
  expect(await lockersPage.ask('overview')).toEqual(signedOut('has ended'));
  for (const proof of [unusedLink, unusedLaunch])
    expect(await review.signIn(proof)).toEqual(signedOut('no longer valid'));
  expect((await ownersPage.ask('overview')).refused).toBeUndefined();

  const nextPage = await signedIn(LOCKER);
  const membersLaunch = launch(MEMBER, { authDate: unixTime() });
  review.signals.length = 0;
  bridge.owner.say('/lock');
  await bridge.owner.sees('Everyone is signed out');
  await bridge.until('the signal', () => review.signals.some(({ type }) => type === 'review.changed'));
  for (const page of [ownersPage, nextPage]) expect(await page.ask('overview')).toEqual(signedOut('has ended'));
  expect(await review.signIn(membersLaunch)).toEqual(signedOut('no longer valid'));
});

it('outlasts a crash of the gateway, and ends for good when its person is removed', async () => {
  const proof = launch(LEAVER);
  const page = review.pageOf((await review.signIn(proof)).token);
  await bridge.kill('gateway');
  expect((await page.ask('overview')).refused).toBeUndefined();
  expect(await review.signIn(proof)).toEqual(signedOut('used already'));
  for (const ids of [allowFrom.slice(0, -1), allowFrom]) {
    await bridge.stop('gateway');
    bridge.configure({ telegram: { allowFrom: ids } });
    await bridge.start('gateway');
    expect(await page.ask('overview')).toEqual(signedOut('has ended'));
  }
});

it('ends sign-ins at a /lock that comes while the page is off', async () => {
  const page = await signedIn(MEMBER);
  async function restartWith(config) {
    await bridge.stop('gateway');
    bridge.configure({ ...config, telegram: { allowFrom } });
    await bridge.start('gateway');
  }
  await restartWith({ review: undefined });
  const member = bridge.person({ from: MEMBER });
  member.say('/lock');
  await member.sees('You are signed out');
  await restartWith(WITH_REVIEW);
  expect(await page.ask('overview')).toEqual(signedOut('has ended'));
});

it('lets a link last five minutes, and a sign-in an hour', async ({ onTestFinished }) => {
  const page = await signedIn(MEMBER);
  const { proof } = readLink((await linkFor(MEMBER)).text);
  onTestFinished(() => clock.set(0));
  clock.set(5 * MINUTE);
  expect(await review.signIn(proof)).toEqual(signedOut('no longer valid'));
  expect((await page.ask('overview')).refused).toBeUndefined();
  clock.set(60 * MINUTE);
  expect(await page.ask('overview')).toEqual(signedOut('has ended'));
});
