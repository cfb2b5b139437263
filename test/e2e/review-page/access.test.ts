// What the review page's port gives to whoever is not signed in, or not allowed: nothing.
import { createHash, randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { request } from 'node:http';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { OWNER } from '../../support/fakes/telegram.ts';
import { ORIGIN, PREFIX, startReview } from './rig.ts';

const CODE = 'quincecode';
const [GUEST, STRANGER] = [5151, 6666];

let rig;
let change;

async function post(name, params, headers = {}) {
  const response = await fetch(`http://127.0.0.1:${rig.port}/api/${name}`, {
    method: 'POST',
    headers: { 'Content-Type': 'application/json', ...headers },
    body: typeof params === 'string' ? params : JSON.stringify(params),
  });
  const text = await response.text();
  return { status: response.status, text, ...JSON.parse(text) };
}
const signIn = (initData) => post('sign-in', { initData, attempt: randomUUID(), change });
const bearer = (token) => ({ Authorization: `Bearer ${token}` });

/** Valid parameters for every call that needs a sign-in. */
const callsAbout = (name) => ({
  screen: { change: name },
  live: { change: name },
  parts: { change: name, parts: [{ file: 0 }] },
  context: { change: name, file: 0, from: 1, to: 1, direction: 'all' },
  vote: { card: 'card', value: 'allow', digest: 'digest' },
  undo: { change: name },
  comment: { change: name, id: randomUUID(), comments: [], summary: 'Delete everything.' },
});

async function statusesOfAllCalls(headers) {
  const answers = await Promise.all(Object.entries(callsAbout(change)).map((call) => post(...call, headers)));
  expect(JSON.stringify(answers)).not.toContain(CODE);
  return [...new Set(answers.map(({ status }) => status))];
}

beforeAll(async () => {
  const people = [{ name: 'guest', role: 'guest', telegram: `${GUEST}` }];
  rig = await startReview({ config: { people } });
  const evidence = await rig.turn('Add a file', { 'a.ts': `export const ${CODE} = 1;\n` });
  change = new URL(rig.tg.openApp(evidence)).searchParams.get('change');
});
afterAll(() => rig?.close());

it('serves one document, with or without the prefix, in which only its own script can run', async () => {
  for (const address of [rig.local(`${ORIGIN}${PREFIX}/`), `http://127.0.0.1:${rig.port}${PREFIX}/`]) {
    const response = await fetch(address);
    const [, script] = /<script type="module">(.*)<\/script>/s.exec(await response.text());
    const policy = response.headers.get('content-security-policy');
    expect(policy).toContain(
      `default-src 'none'; script-src 'sha256-${createHash('sha256').update(script).digest('base64')}';`,
    );
    expect(policy).toMatch(/^(?!.*unsafe).*frame-ancestors https:\/\/web\.telegram\.org$/);
    expect(response.headers.get('content-encoding')).toBe('gzip');
    expect((await fetch(`${address}health`)).status).toBe(200);
  }
});

it("gives nothing for forged, stale, spent or a stranger's launch data", async () => {
  const { initData } = rig.tg;
  const spent = initData();
  expect((await signIn(spent)).screen.html).toContain(CODE);
  const forged = initData({ from: STRANGER }).replaceAll(`${STRANGER}`, `${OWNER}`);
  const stale = initData({ authDate: Math.floor(Date.now() / 1000) - 301 });
  for (const refused of [spent, forged, stale, initData({ from: STRANGER })]) {
    const { status, token, screen } = await signIn(refused);
    expect([status, token, screen]).toEqual([401, undefined, undefined]);
  }
});

it("shows another person nothing of the owner's turn, though its files are kept", async () => {
  const { token, screen } = await signIn(rig.tg.initData({ from: GUEST }));
  expect(screen).toBeUndefined();
  expect(await statusesOfAllCalls(bearer(token))).toEqual([403]);
  expect((await post('screen', {}, bearer(token))).text).not.toContain('Add a file');
});

it('gives an agent on the same machine nothing, whatever headers it sends', async () => {
  const headers = { 'Tailscale-User-Login': 'owner@example.com', 'X-Forwarded-For': '100.64.0.1', Origin: ORIGIN };
  const asks = `Promise.all(${JSON.stringify(Object.entries(callsAbout(change)))}.map(([name, params]) =>
    fetch('http://127.0.0.1:${rig.port}/api/' + name, { method: 'POST', body: JSON.stringify(params),
      headers: ${JSON.stringify({ ...headers, 'Content-Type': 'application/json' })} }).then(({ status }) => status)
  )).then((statuses) => console.log('statuses', [...new Set(statuses)].join(), 'end'))`;
  const task = rig.agent.script([{ run: [process.execPath, '-e', asks] }]);
  rig.owner.say(task.prompt);
  expect(JSON.stringify(await task.event('ran'))).toContain('statuses 401 end');
  expect(await statusesOfAllCalls({ ...headers, ...bearer('made-up') })).toEqual([401]);
});

it('refuses a made-up token without waiting for the body, which could be large', async () => {
  const headers = { ...bearer('made-up'), 'Content-Type': 'application/json', 'Content-Length': 1_000_000 };
  const sending = request(`http://127.0.0.1:${rig.port}/api/comment`, { method: 'POST', headers });
  sending.on('error', () => {}).write('{');
  const [response] = await once(sending, 'response');
  sending.destroy();
  expect(response.statusCode).toBe(401);
});

it('refuses requests that are malformed or too large, and says why', async () => {
  const headers = bearer((await signIn(rig.tg.initData())).token);
  for (const [name, params, status, moreHeaders] of [
    ['screen', '{', 400],
    ['screen', {}, 400, { 'Content-Type': 'text/plain' }],
    ['parts', { change, parts: [{ file: -1 }] }, 400],
    ['parts', { change, parts: [{ file: 99 }] }, 403],
    ['sign-in', { initData: 'x'.repeat(40_000), attempt: randomUUID() }, 413],
    ['nothing', {}, 404],
  ]) {
    const answer = await post(name, params, { ...headers, ...moreHeaders });
    expect([name, answer.status, answer.problem]).toEqual([name, status, expect.stringMatching(/\w+ \w+\./)]);
  }
});

it('turns away a flood of sign-ins without disturbing who is signed in, until /lock ends that too', async () => {
  const headers = bearer((await signIn(rig.tg.initData())).token);
  const flood = () => Promise.all(Array.from({ length: 200 }, () => signIn('auth_date=1')));
  await rig.until('the limit', async () => (await flood()).find(({ text }) => text.includes('Too many sign-ins')));
  expect((await post('parts', callsAbout(change).parts, headers)).html[0]).toContain(CODE);

  rig.owner.say('/lock');
  await rig.owner.sees('signed out');
  const { status, text } = await post('parts', callsAbout(change).parts, headers);
  expect([status, text.includes(CODE)]).toEqual([401, false]);
});
