// The order in which a link's requests reach the gateway, when some of them carry blobs or the gateway restarts.
import { randomBytes } from 'node:crypto';
import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, beforeEach, expect, it } from 'vitest';
import { openLink } from '../../../shared/wire/link.ts';
import { playGateway } from '../../support/gateway-side.ts';
import { makeHome } from '../../support/home.ts';
import { until } from '../../support/until.ts';

let home;
let gateway;
let link;
beforeEach(async () => {
  home = makeHome();
  gateway = await playGateway(home, 'agent-runner', until);
  link = openLink({ home, log: console, peer: 'agent-runner' });
});
afterEach(() => {
  link.close();
  gateway.close();
  home.remove();
});

const ended = (run, whole) => ({ type: 'run.ended', run, outcome: 'done', answer: { text: '', whole } });
const notice = (run) => ({ type: 'run.notice', run, text: '' });
const arrived = () => gateway.facts.map(({ type, run }) => `${type} ${run}`);
const contentOf = ({ answer }) => readFileSync(join(home.spool, answer.whole));

it('lets a small blob and a plain fact pass a blob of 20 MB', async () => {
  const large = randomBytes(20 * 2 ** 20);
  await Promise.all([ended('a', large), ended('b', randomBytes(300_000)), notice('c')].map((fact) => link.say(fact)));
  expect(arrived()).toEqual(['run.notice c', 'run.ended b', 'run.ended a']);
  expect(contentOf(gateway.facts[2]).equals(large)).toBe(true);
});

it("keeps a session's later facts behind a blob, and the facts that follow from those", async () => {
  await Promise.all([
    link.say(ended('a', randomBytes(2 ** 20)), undefined, { session: 's' }),
    link.say({ type: 'run.cost', run: 'a', amount: 1, currency: 'USD' }),
    link.say({ type: 'run.adopted', run: 'b', session: 's' }),
    link.say(ended('b', Buffer.from('small'))),
    link.say(notice('c')),
  ]);
  expect(arrived().filter((fact) => fact !== 'run.cost a')).toEqual([
    'run.notice c',
    'run.ended a',
    'run.adopted b',
    'run.ended b',
  ]);
  expect(arrived().indexOf('run.cost a')).toBeGreaterThan(arrived().indexOf('run.ended a'));
});

it('starts a blob again if the spool is deleted under it', async () => {
  const content = randomBytes(2 ** 20);
  gateway.disk.onPiece = ({ offset }) => {
    if (!offset) return;
    rmSync(home.spool, { recursive: true });
    gateway.disk.onPiece = undefined;
  };
  await link.say(ended('a', content));
  expect(gateway.disk.onPiece).toBeUndefined();
  expect(contentOf(gateway.facts[0]).equals(content)).toBe(true);
});

it.each([0, 1, 2 ** 17, 2 ** 17 + 1, 2 ** 18])(
  'writes and reads a blob of %i bytes, from uneven chunks',
  async (size) => {
    const content = randomBytes(size);
    const blob = await link.blobs.write([
      content.subarray(0, 7),
      content.subarray(7, 100_000),
      content.subarray(100_000),
    ]);
    expect((await (await link.blobs.open(blob)).bytes()).equals(content)).toBe(true);
  },
);

it('counts an order as unsettled until a gateway has its result, even while none is connected', async () => {
  link.close();
  let isDone = false;
  async function onOrder() {
    gateway.close();
    await link.gone();
    isDone = true;
    return { type: 'done' };
  }
  await new Promise((onWelcome) => {
    link = openLink({ home, log: console, peer: 'agent-runner', onOrder, onWelcome });
  });
  const { facts: earlierFacts } = gateway;
  const settled = gateway.order({ type: 'session.close', session: 's' });
  await until('the order to be carried out', () => isDone);
  expect(link.hasUnsettledOrders()).toBe(true);

  gateway = await playGateway(home, 'agent-runner', until, (fact) => earlierFacts.push(fact) && {});
  expect(await settled).toEqual({ type: 'done' });
  await until('the acknowledgement', () => !link.hasUnsettledOrders());
});
