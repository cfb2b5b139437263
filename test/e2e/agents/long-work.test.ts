// Work that outlasts a turn, on real Claude Code: background jobs, retries and the usage limit.
import { existsSync, readFileSync } from 'node:fs';
import { connect } from 'node:net';
import { join } from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { startModel } from '../../support/fakes/model.ts';
import { offline } from './claude.ts';
import { close, patiently, startWith } from './rig.ts';
import { offlineWithSubscription } from './subscription.ts';

const SERVER = `require('net').createServer().listen(0, '127.0.0.1', function () {
  require('fs').writeFileSync('port', String(this.address().port));
});`;

async function start(envFor) {
  const model = await startModel();
  const workspaces = [{ slug: 'shop', agent: 'claude-code', files: { 'server.cjs': SERVER } }];
  const bridge = await startWith(workspaces, envFor(model));
  onTestFinished(async () => {
    await close(bridge);
    await model.close();
  });
  return { model, bridge, owner: bridge.owner };
}

const isListening = (port) =>
  new Promise((resolve) => {
    const socket = connect(port, '127.0.0.1');
    socket.on('error', () => resolve(false)).on('connect', () => resolve(Boolean(socket.destroy())));
  });

it('keeps a server through five newer sessions and a /handoff, until /jobs stops it', async () => {
  const { model, bridge, owner } = await start(offline);
  const input = { command: 'node server.cjs', description: 'Start the dev server', run_in_background: true };
  owner.say(model.script([{ tool: 'Bash', input }, { text: 'It is up.' }]).prompt);
  const card = await owner.card('node server.cjs');
  expect(card.text).toContain('The agent says: “Start the dev server”');
  owner.tap(card, 'Allow');
  await owner.sees('It is up.');
  const portFile = join(bridge.workspaces[0].path, 'port');
  const port = await bridge.until('the port', () => existsSync(portFile) && Number(readFileSync(portFile, 'utf8')));
  await bridge.until('the topic to show the job', () => bridge.tg.topics()[0].name.startsWith('🔄'));

  for (const number of [1, 2, 3, 4, 5]) {
    const other = bridge.person();
    other.say(model.script([{ text: `Answer ${number}.` }]).prompt);
    await other.sees(`Answer ${number}.`);
  }
  owner.say('/handoff');
  await owner.sees(/Nothing was done.*Start the dev server/s);
  owner.say('/stop');
  await owner.sees(/No task is running.*Start the dev server/s);
  expect(await isListening(port)).toBe(true);

  owner.say('/jobs');
  owner.tap(await owner.card('Start the dev server'), 'Stop');
  await bridge.until('the server to end', async () => !(await isListening(port)));
  owner.say(model.script([{ text: 'Still here.' }]).prompt);
  await owner.sees('Still here.');
  expect(JSON.stringify(model.requests.findLast(({ tools }) => tools?.length))).toContain('It is up.');
  expect(bridge.audit('jobs.lost')).toEqual([]);
});

it.each([
  [401, /does not accept Claude Code's sign-in \(401\)/],
  [429, /told Claude Code to slow down \(429\)/],
])('says why it waits while a %i is retried', async (status, notice) => {
  const { model, bridge, owner } = await start((model) => ({ ...offline(model), CLAUDE_CODE_MAX_RETRIES: '10' }));
  model.force({ status });
  owner.say(model.script([{ text: 'Through at last.' }]).prompt);
  expect((await owner.sees(notice)).silent).toBe(true);
  model.force();
  await patiently(bridge)('the answer', () => owner.news().some(({ text }) => text.includes('Through at last.')));
});

it('warns near the usage limit, and at it holds three tasks behind one card until it resets', async () => {
  const { model, bridge, owner } = await start(offlineWithSubscription);
  const near = { status: 'allowed_warning', resetsAt: Date.now() + 3600_000 };
  owner.say(model.script([{ text: 'Nearly out.', limit: near }]).prompt);
  await owner.sees(/near its usage limit \(92% used\)\. It resets at/);
  await bridge.settled();

  model.force({ status: 429, limit: { status: 'rejected', resetsAt: Date.now() + 8000 } });
  for (const number of [1, 2, 3]) bridge.person().say(model.script([{ text: `Task ${number} is done.` }]).prompt);
  const card = await owner.card(/reached its usage limit\. It resets at/);
  model.force();
  owner.tap(card, 'Continue at');
  await owner.sees('Task 3 is done.');
  const rings = owner.news().filter(({ silent, id }) => !silent && id !== card.id);
  expect(rings.map(({ text }) => text)).toEqual([
    'Nearly out.',
    'Task 1 is done.',
    'Task 2 is done.',
    'Task 3 is done.',
  ]);
});

it('says what /compact did', async () => {
  const { model, owner } = await start(offline);
  owner.say(model.script([{ text: 'A first answer.' }]).prompt);
  await owner.sees('A first answer.');
  owner.say('/compact');
  await owner.sees('goes on from a summary');
});
