// What 1.0.0 left unfinished goes on under today's code.
//
// Each archive in 1.0.0/ was made by commit 4d9ab8d itself: exported with `git archive`, built, driven by its own test
// support in /tmp/caraka-fixture with the clock set to January 2026, and then killed. An archive holds the home, the
// workspaces, the scripted agent's files, the chat (outside.json) and the script that made it (record.ts). Its key is
// made up. Users have such homes, so an archive is never changed to make a test pass.
import { execFileSync, spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { afterAll, afterEach, beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { startTiten } from '../support/fakes/titen.ts';
import { bundle } from '../support/services.ts';
import { COLLEAGUE, MINUTE, outsideOf, upgrade } from './upgrade.ts';

const WORKSPACES = ['shop', 'blog', 'api', 'docs', 'site', 'app'];
const [OLD_TEAM, NEW_TEAM] = [-1002000000002, -1002000000003];

describe('a home with an open card of every kind', () => {
  let bridge;
  beforeAll(async () => {
    bridge = await upgrade('1.0.0/cards', { workspaces: WORKSPACES });
    for (const group of [OLD_TEAM, NEW_TEAM]) bridge.tg.setChat(group);
  });
  afterEach(() => bridge.expectNoTrouble());
  afterAll(() => bridge.close());

  /** Sends a task to the topic of an old card, and returns its prompt. */
  function continueAt(kind, text) {
    bridge.person({ thread: bridge.oldCard(kind).thread }).say(text);
    return bridge.prompted(text);
  }

  it('runs the message that waited for a workspace', async () => {
    bridge.tapOld('workspace', 'blog');
    expect(basename((await bridge.prompted('tidy the readme')).cwd)).toBe('blog');
  });

  it('picks a workspace from the list', async () => {
    await bridge.tapOld('workspaceList', 'docs').sees('New tasks here go to docs');
  });

  it('runs the message that came late', async () => {
    bridge.tapOld('stale', 'Run it');
    expect(basename((await bridge.prompted('while the laptop slept')).cwd)).toBe('blog');
  });

  it('retries the task whose agent crashed', async () => {
    await bridge.tapOld('retry', 'Retry').sees('Finished at the second try.');
  });

  it('sends the file that the agent offered', async () => {
    const operator = bridge.tapOld('media', 'Send');
    const { file } = await bridge.until('the file', () => operator.news().find((message) => message.file));
    expect([file.filename, `${file.bytes}`]).toEqual(['README.md', '# shop\n']);
  });

  it('changes the model, in the session that the agent already has', async () => {
    await bridge.tapOld('setting', 'large').sees('the model is large');
    const { sessionId } = await continueAt('setting', 'and the totals?');
    expect(bridge.agent.events('model')).toMatchObject([{ sessionId, value: 'large' }]);
    expect(bridge.agent.events('new').map((event) => event.sessionId)).not.toContain(sessionId);
  });

  it('continues a session from the list', async () => {
    const notice = await bridge.tapOld('session', 'write the report').sees('This session continues here');
    expect(notice.thread).toBe(bridge.oldCard('media').thread);
  });

  it('merges the fork', async () => {
    await bridge.tapOld('fork', 'Merge').sees('Merged into main');
    const cwd = bridge.workspaces[0].path;
    expect(execFileSync('git', ['show', 'main:prices.txt'], { cwd, env: bridge.env, encoding: 'utf8' })).toBe(
      'tea 3\n',
    );
    expect(readFileSync(join(cwd, 'prices.txt'), 'utf8')).toBe('tea 3\n');
  });

  it('opens the timed grant', async () => {
    await bridge.tapOld('window', 'Open').sees('granted ordinary work in shop for 10 min');
  });

  it('adds the schedule', async () => {
    const operator = bridge.tapOld('schedule', 'Schedule');
    operator.say('/cron list');
    await operator.sees(/daily 18:00 · shop\s+sum up the day/);
  });

  it('resumes the session from the desk', async () => {
    await bridge.tapOld('resume', 'Fix the cart').sees('It rounds twice.');
  });

  it('serves the group that asked, once its workspaces are picked', async () => {
    const operator = bridge.tapOld('room', 'Serve it');
    operator.tap(await operator.card('New team'), 'blog');
    operator.tap(await operator.card('New team'), 'Serve it');
    await bridge.sees('blog', NEW_TEAM);
  });

  it('stops serving a group', async () => {
    bridge.tapOld('leave', 'Old team');
    await bridge.sees('no longer serves this group', OLD_TEAM);
  });

  it('takes the answer to a question that came over MCP', async () => {
    await bridge.tapOld('mcp', 'SQLite').sees('→ 2. SQLite');
  });

  it.each(['permission', 'question', 'note', 'consent'])(
    'closes the %s card, whose agent is gone, and offers to retry its task',
    async (kind) => {
      const { thread } = bridge.oldCard(kind);
      const buttons = () => bridge.tg.view().flatMap((message) => (message.thread === thread ? message.buttons : []));
      await bridge.until('Retry to be the only button', () => `${buttons().map(({ text }) => text)}` === 'Retry');
      expect(bridge.agent.events('outcome')).toEqual([]);
    },
  );

  it('gives an MCP client the message that was left with /inbox', async () => {
    const client = new Client({ name: 'Editor', version: '1' });
    const server = { command: process.execPath, args: [bundle('caraka'), 'mcp'], env: bridge.env };
    await client.connect(new StdioClientTransport(server));
    onTestFinished(() => client.close());
    const { content } = await client.callTool({ name: 'inbox', arguments: {} });
    expect(JSON.stringify(content)).toContain('the staging key was rotated');
  });

  it.each([
    ['a note', 'can we deploy?', 'we deploy on Fridays'],
    ['an earlier task', 'write another report', 'Here is the report.'],
  ])('recalls %s', async (_, task, memory) => {
    bridge.person().say(`@shop ${task}`);
    expect((await bridge.prompted(task)).text).toContain(memory);
  });

  it('extends the audit log', () => {
    expect(spawnSync(process.execPath, [bundle('caraka'), 'audit', 'verify'], { env: bridge.env }).status).toBe(0);
  });
});

it('fires a schedule once, and lets the cards expire, two days later', async () => {
  const bridge = await upgrade('1.0.0/cards', { workspaces: WORKSPACES, afterMs: 2 * 24 * 60 * MINUTE });
  onTestFinished(bridge.close);
  await bridge.prompted('check the build');
  const isOldCard = ({ t, buttons }) => t === 0 && buttons.length > 0;
  await bridge.until('the old cards to close', () => !bridge.tg.view().some(isOldCard));
  await bridge.settled({ renames: false });
  await bridge.restart();
  await bridge.expectNoTrouble();
  expect(bridge.agent.events('prompt')).toHaveLength(1);
});

describe('a home with work under way', () => {
  let bridge;
  beforeAll(async () => {
    // The agent is held back, so that the queue is still there when its card is tapped.
    const config = { voice: { command: ['cat', '{file}'] } };
    bridge = await upgrade('1.0.0/work', { workspaces: ['shop', 'blog'], config, agent: { held: true } });
    await bridge.tapOld('unqueue', 'Remove 2').sees('removed from the queue');
    bridge.agent.configure({});
    await bridge.settled({ renames: false });
    // Whatever the upgrade left to be done twice would be done now.
    await bridge.restart();
    await bridge.expectNoTrouble();
  });
  afterAll(() => bridge.close());

  const filesIn = (chat) => bridge.tg.view(chat).flatMap(({ file }) => file ?? []);

  it.each([
    ['a task that was still waiting', /^shop$/],
    ['a task that was spoken', /^shop$/],
    ['a task over the rate limit', /^blog$/],
    ['a task in a fork that was not made yet', /^shop\+/],
  ])('runs %s, once', (task, folder) => {
    expect(bridge.prompts(task).map(({ cwd }) => basename(cwd))).toEqual([expect.stringMatching(folder)]);
  });

  it.each([
    ['sum the downloaded file', 'tea,3\n'],
    ['sum the file that was not downloaded', 'rice,7\n'],
  ])('gives the agent the attachment of "%s"', (task, content) => {
    const paths = bridge.prompts(task).map(({ text }) => /\/\S+\.csv/.exec(text)[0]);
    expect(paths.map((path) => readFileSync(path, 'utf8'))).toEqual([content]);
  });

  it('runs neither the task that was taken off the queue nor a finished one', () => {
    expect(['a task to take back', 'say hello', 'count the birds'].flatMap(bridge.prompts)).toEqual([]);
  });

  it('delivers the unsent answer and its picture, once', () => {
    expect(bridge.shown('There are twelve flamingos.', COLLEAGUE)).toHaveLength(1);
    expect(filesIn(COLLEAGUE)).toHaveLength(1);
  });

  it('remembers the turn that was not in memory yet', async () => {
    const colleague = bridge.person({ from: COLLEAGUE });
    colleague.say('/memory flamingos');
    await colleague.sees('blog · count the birds');
  });

  it('answers /diff, /file, /resume and /handoff, which waited for the runner', () => {
    expect(
      filesIn()
        .map(({ filename, bytes }) => `${filename}: ${bytes}`)
        .sort(),
    ).toEqual(['README.md: # shop\nOpen on Sundays.\n']);
    expect(bridge.shown('+Open on Sundays.')).toHaveLength(1);
    const [sessions] = bridge.shown('Which session in shop');
    expect(sessions.buttons.map(({ text }) => text).join()).toContain('Fix the cart');
    expect(bridge.shown('The session is released')).toHaveLength(1);
  });
});

it('finishes the jobs that Titen had not answered: a store, a purge and a report', async () => {
  const titen = await startTiten();
  onTestFinished(titen.close);
  // The same calls in the same order give the fake the same ids.
  const headers = { authorization: `Bearer ${titen.key}` };
  for (const { path, body } of outsideOf('1.0.0/titen').titen)
    await fetch(titen.url + path, { method: 'POST', headers, body });
  const claims = () => [...titen.claims.values()].map(({ claim }) => claim);
  expect(claims()).toEqual(['lunch is at noon', 'staging listens on 5433']);

  const config = { memory: { provider: 'titen', endpoint: titen.url } };
  const bridge = await upgrade('1.0.0/titen', { config, env: { CARAKA_TITEN_API_KEY: titen.key } });
  onTestFinished(bridge.close);
  await bridge.until('three claims', () => claims().length === 3 && !claims().includes('lunch is at noon'));
  expect(claims().sort()).toEqual([
    expect.stringContaining('Task: is staging up?'),
    'staging listens on 5433',
    'we deploy on Fridays',
  ]);
  expect(titen.feedback).toMatchObject([{ outcome: 'used' }]);
  expect(titen.calls.filter(({ status }) => status >= 400)).toEqual([]);
  await bridge.expectNoTrouble();
});
