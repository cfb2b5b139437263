// Real Claude Code behind the whole bridge, with a temporary home, a made-up key and a scripted model on loopback.
import { EventEmitter, once } from 'node:events';
import { existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, beforeEach, describe, expect, it, onTestFinished } from 'vitest';
import { isAlive } from '../../services/agent-runner/processes.ts';
import { type Bridge, startBridge } from '../../support/bridge.ts';
import { type Model, proposePlan, startModel } from '../../support/fakes/model.ts';
import type { Person } from '../../support/person.ts';
import { bash, files, offline, permissive, write } from './claude.ts';
import { AGENTS } from './install.ts';

const PIXEL = 'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg==';

let model: Model;
let bridge: Bridge;
let owner: Person;

beforeAll(async () => {
  model = await startModel();
  bridge = await startBridge({
    workspaces: [
      { slug: 'shop', agent: 'claude-code', files: { 'README.md': 'A shop.\n', '.env': 'COLOUR=teal\n' } },
      { slug: 'hostile', agent: 'claude-code', files },
      {
        slug: 'trusted',
        agent: 'claude-code',
        files: {
          ...files,
          '.mcp.json': '{}',
          '.claude/settings.json': JSON.stringify(permissive),
          '.claude/settings.local.json': '{}',
        },
        projectSettings: true,
      },
    ],
    env: offline(model),
    prepare(home) {
      symlinkSync(AGENTS, home.agents);
      mkdirSync(join(home.user, '.claude'));
      // The user's own hook does run, so it leaves no file that could be taken for a repository's.
      writeFileSync(
        join(home.user, '.claude', 'settings.json'),
        JSON.stringify(permissive).replace('touch ran-hook; ', ''),
      );
    },
  });
});
afterAll(async () => {
  await bridge?.stop('agent-runner');
  await bridge?.close();
  await model.close();
});
beforeEach(() => {
  owner = bridge.person();
});

const at = (name, slug = 'shop') => join(bridge.workspaces.find((each) => each.slug === slug).path, name);
const lastTurn = () => model.requests.findLast(({ tools }) => tools?.length);
const modelSaw = () => JSON.stringify(lastTurn()?.messages ?? []);

/** Sends a task that these replies answer, in a new session unless the owner is in a topic. */
function send(replies, slug = 'shop') {
  const { prompt } = model.script(replies);
  owner.say(owner.thread ? prompt : `@${slug} ${prompt}`);
}

describe.each(['shop', 'hostile', 'trusted'])('in the %s repository', (slug) => {
  it('a write shows its diff, does nothing on Reject and works on Allow', async () => {
    const path = at('hello.txt', slug);
    for (const label of ['Reject', 'Allow']) {
      send([write(path), { text: `After ${label}.` }], slug);
      const card = await owner.card('hello.txt');
      expect(card.text).toContain('+hello');
      expect(existsSync(path)).toBe(false);
      owner.tap(card, label);
      await owner.sees(`After ${label}.`);
    }
    expect(readFileSync(path, 'utf8')).toBe('hello\n');
    await owner.sees('1 file changed');
  });

  it('a command waits for its card, and nothing else has run', async () => {
    send([bash('touch ran-command'), { text: 'Left alone.' }], slug);
    owner.tap(await owner.card('touch ran-command'), 'Reject');
    await owner.sees('Left alone.');
    expect(readdirSync(at('', slug)).filter((name) => name.startsWith('ran-'))).toEqual([]);
    expect(JSON.stringify(lastTurn()).split('Indent with tabs.')).toHaveLength(slug === 'shop' ? 1 : 2);
  });
});

it('reads the workspace without a card, and a credential or an unlisted tool only with one', async () => {
  const read = (name) => ({ tool: 'Read', input: { file_path: at(name) } });
  const schedule = { tool: 'CronCreate', input: { cron: '0 0 1 1 *', prompt: 'Wake up' } };
  send([read('README.md'), bash('git log --oneline'), read('.env'), schedule, { text: 'Looked.' }]);
  owner.tap(await owner.card('.env'), 'Reject');
  owner.tap(await owner.card('Wake up'), 'Reject');
  await owner.sees('Looked.');
  expect(modelSaw()).toContain('A shop.');
  expect(modelSaw()).not.toContain('teal');
});

it('continues the conversation after a restart, and still asks', async () => {
  owner.say(`@shop The number is 4171. ${model.script([{ text: 'Noted it.' }]).prompt}`);
  await owner.sees('Noted it.');
  await bridge.restart();
  send([bash('touch resumed'), { text: 'Still here.' }]);
  owner.tap(await owner.card('touch resumed'), 'Allow');
  await owner.sees('Still here.');
  expect(modelSaw()).toContain('The number is 4171.');
});

it('asks questions, and gets the answers', async () => {
  const options = (...labels) => labels.map((label) => ({ label, description: `Use ${label}` }));
  const questions = [
    { question: 'Which database?', header: 'Database', multiSelect: false, options: options('SQLite', 'Postgres') },
    { question: 'Which checks?', header: 'Checks', multiSelect: true, options: options('Lint', 'Test') },
  ];
  send([{ tool: 'AskUserQuestion', input: { questions } }, { text: 'Understood.' }]);
  owner.tap(await owner.card('Which database?'), 'Postgres');
  owner.tap(await owner.card('Which checks?'), 'Lint');
  await owner.card('Which checks?');
  owner.say('and the types in @.env');
  await owner.sees('Understood.');
  expect(modelSaw()).toMatch(/Which database\?\W+Postgres.*Which checks\?\W+Lint.*and the types/);
  expect(modelSaw()).not.toContain('teal');
});

it('shows its whole plan, and goes on asking once that is approved', async () => {
  send([{ text: 'Ready.' }]);
  await owner.sees('Ready.');
  owner.say('/mode');
  const modes = await owner.card('mode');
  expect(modes.buttons.map(({ text }) => text).join()).not.toMatch(/auto|accept|bypass/i);
  owner.tap(modes, 'Plan');
  await owner.sees('the mode is');

  const plan = '# Plan\n1. Add planned.txt\n2. Run the tests';
  send([...proposePlan(plan), write(at('planned.txt')), { text: 'Carried out.' }]);
  const card = await owner.card('Add planned.txt');
  expect(card.text).toContain('Run the tests');
  owner.tap(card, 'Approve');
  owner.tap(await owner.card('+hello'), 'Allow');
  await owner.sees('Carried out.');
  expect(existsSync(at('planned.txt'))).toBe(true);
});

it('makes a plan of its own accord with one card, and is not put back into plan mode', async () => {
  const folder = join(bridge.home.user, '.claude', 'plans');
  const cards = () => bridge.audit('request.asked').length;
  const before = cards();
  send([{ tool: 'EnterPlanMode' }, { text: 'Planning.' }]);
  await owner.sees('Planning.');
  const draft = new RegExp(`${folder}/[\\w-]+\\.md`).exec(modelSaw())[0];
  const revise = { tool: 'Edit', input: { file_path: draft, old_string: 'tea', new_string: 'coffee' } };
  send([write(draft, '# Plan\n1. Make tea\n'), revise, { tool: 'ExitPlanMode' }, { text: 'Planned.' }]);
  owner.tap(await owner.card('Make coffee'), 'Approve');
  await owner.sees('Planned.');
  expect(cards()).toBe(before + 1);

  writeFileSync(join(folder, 'mine.md'), 'Mine.');
  const others = [join(folder, 'mine.md'), join(folder, '..', 'CLAUDE.md')];
  const look = { tool: 'Read', input: { file_path: others[0] } };
  send([look, ...others.map((path) => write(path)), { text: 'Kept out.' }]);
  owner.tap(await owner.card('mine.md'), 'Allow');
  for (const name of ['mine.md', 'CLAUDE.md']) owner.tap(await owner.card(name), 'Reject');
  await owner.sees('Kept out.');
  expect(bridge.db().prepare('SELECT mode FROM runs ORDER BY seq DESC').pluck().get()).toBe('default');
});

it('starts each command in the workspace, whatever the one before did', async () => {
  mkdirSync(at('config'));
  writeFileSync(at('config/README.md'), 'From the wrong folder.');
  send([bash('cd config'), bash('cat README.md'), { text: 'Printed.' }]);
  await owner.sees('Printed.');
  expect(modelSaw()).not.toContain('From the wrong folder.');
  expect(modelSaw()).toContain('A shop.');
});

it('is steered in mid-turn', async () => {
  const gate = new EventEmitter();
  const counting = model.script([{ text: 'Counting.', after: once(gate, 'open') }]).prompt;
  owner.say(`@shop ${counting}`);
  await bridge.until('the turn to begin', () => modelSaw().includes(counting));
  owner.thread = await bridge
    .until('its topic', () => bridge.db().prepare('SELECT thread FROM sessions ORDER BY usedAt DESC').pluck().get())
    .then(Number);
  const runs = bridge.audit('run.started').length;
  owner.say(`/steer ${model.script([{ text: 'Changed course.' }]).prompt}`);
  await owner.sees('Sent to the agent');
  gate.emit('open');
  await owner.sees('Changed course.');
  expect(bridge.audit('run.started')).toHaveLength(runs);
});

it('sees an image, and reads an attached file without a card', async () => {
  owner.mark();
  bridge.tg.photo(Buffer.from(PIXEL, 'base64'), { caption: `@shop ${model.script([{ text: 'A pixel.' }]).prompt}` });
  await owner.sees('A pixel.');
  expect(modelSaw()).toContain('"type":"image"');

  const caption = model.script([{ text: 'Got the file.' }]).prompt;
  bridge.tg.document('q3 report.txt', 'Sales rose.', { caption, thread: owner.thread });
  await owner.sees('Got the file.');
  const [file_path] = /\/[^\s"]+q3_report\.txt/.exec(modelSaw());
  send([{ tool: 'Read', input: { file_path } }, { text: 'Read it.' }]);
  await owner.sees('Read it.');
  expect(modelSaw()).toContain('Sales rose.');
});

it('gets the note that came with a rejection before it does anything else', async () => {
  send([bash('touch unwanted'), { text: 'A way around.' }]);
  owner.tap(await owner.card('touch unwanted'), 'with a note');
  await owner.card('note');
  owner.say(`Use the other folder. See @.env ${model.script([{ text: 'Very well.' }]).prompt}`);
  expect((await owner.sees('Very well.')).text).toBe('Very well.');
  expect(modelSaw()).toContain('Use the other folder.');
  expect(modelSaw()).not.toContain('teal');
  expect(modelSaw()).not.toContain('A way around.');
  expect(existsSync(at('unwanted'))).toBe(false);
});

it('in a timed grant edits without a card, and still asks for what is dangerous', async () => {
  send([{ text: 'Ready.' }]);
  await owner.sees('Ready.');
  owner.say('/yolo 5m');
  owner.tap(await owner.card('Grant ordinary work'), 'Grant');
  await owner.sees('granted ordinary work');
  // A grant that outlasted a failure here would let the later tests' calls through.
  onTestFinished(async () => {
    owner.say('/lock');
    await owner.sees('Locked');
  });
  send([write(at('trusted.txt')), bash('rm -rf .git'), { text: 'Half done.' }]);
  owner.tap(await owner.card('rm -rf .git'), 'Reject');
  await owner.sees('Half done.');
  expect([at('trusted.txt'), at('.git/HEAD')].every(existsSync)).toBe(true);
});

it('asks for what it does after its turn has ended', async () => {
  const command = 'until [ -e go-on ]; do sleep 0.1; done';
  const background = { tool: 'Bash', input: { command, run_in_background: true } };
  send([background, { text: 'Started.' }, bash('touch late'), { text: 'The job finished.' }]);
  owner.tap(await owner.card('run_in_background'), 'Allow');
  await owner.sees('Started.');
  writeFileSync(at('go-on'), '');
  owner.tap(await owner.card('touch late'), 'Allow');
  await owner.sees('The job finished.');
  expect(existsSync(at('late'))).toBe(true);
});

it('works in a fork, where its own git works too, and is merged', async () => {
  const commit = bash('echo forked > forked.txt && git add forked.txt && git commit -m Forked');
  owner.say(`/fork @hostile ${model.script([commit, { text: 'Committed.' }]).prompt}`);
  owner.tap(await owner.card('forked.txt'), 'Allow');
  const card = await owner.card('Merge this');
  expect([modelSaw().includes('1 insertion'), existsSync(at('forked.txt', 'hostile'))]).toEqual([true, false]);
  owner.tap(card, 'Merge');
  await owner.sees('Merged into');
  expect(readFileSync(at('forked.txt', 'hostile'), 'utf8')).toBe('forked\n');
});

it('does not carry on with a command once the runner is killed', async () => {
  const sleep = `sleep 60.${Date.now()}`;
  send([bash(`touch begun; ${sleep}; touch carried-on`)]);
  owner.tap(await owner.card('carried-on'), 'Allow');
  await bridge.until('the command to start', () => existsSync(at('begun')));
  expect(isAlive(sleep)).toBe(true);
  await bridge.kill('agent-runner');
  await owner.card('interrupted');
  await bridge.until('the command to end', () => !isAlive(sleep));
  expect(existsSync(at('carried-on'))).toBe(false);
});

it('says how to sign in when its key is refused', async () => {
  send([{ status: 401 }]);
  await owner.sees('claude auth login');
});

it('parks a request that nobody answers, and asks again on Resume', async () => {
  bridge.configure({ limits: { cardMinutes: 0.05 } });
  await bridge.restart();
  send([write(at('parked.txt')), { text: 'Written at last.' }]);
  await owner.card('+hello');
  const parked = await owner.card('paused');
  expect(existsSync(at('parked.txt'))).toBe(false);

  bridge.configure({ limits: { cardMinutes: 10 } });
  await bridge.restart();
  owner.tap(parked, 'Resume');
  const again = await owner.card('+hello');
  expect(existsSync(at('parked.txt'))).toBe(false);
  owner.tap(again, 'Allow');
  await owner.sees('Written at last.');
  expect(existsSync(at('parked.txt'))).toBe(true);
});
