// Everyday work on two joined machines, through a real sshd, with a gateway that has no workspace of its own.
import { randomBytes } from 'node:crypto';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, beforeEach, describe, expect, it, onTestFinished } from 'vitest';
import { sha256 } from '../../../shared/base/ids.ts';
import { filesHolding } from '../../cli/fixture.ts';
import { edit, shell } from '../../support/fakes/agent.ts';
import { startNetworkedBridge } from '../../support/machines/bridge.ts';
import { canRunMachines } from '../../support/machines/namespaces.ts';
import { connectReview, WITH_REVIEW } from '../../support/review-peer.ts';

describe.runIf(canRunMachines())('on joined machines', () => {
  let bridge;
  let laptop;
  let server;
  let owner;
  beforeAll(async () => {
    // The "recordings" are text, so cat stands in for a transcriber.
    bridge = await startNetworkedBridge({ config: { ...WITH_REVIEW, voice: { command: ['cat', '{file}'] } } });
    laptop = await bridge.joinMachine('laptop', 'shop');
    server = await bridge.joinMachine('server', 'blog');
  }, 120_000);
  afterAll(() => bridge?.close());
  beforeEach(() => {
    owner = bridge.person();
  });

  const contentOf = (machine, name) => readFileSync(join(machine.workspace, name), 'utf8');
  const git = async (machine, ...args) =>
    (await machine.run(['git', '-C', machine.inside(machine.workspace), ...args])).stdout;

  /** Starts a session in the workspace, and follows it into its topic. Returns the agent's `prompt` event. */
  async function begin(slug) {
    const task = bridge.agent.script([{ say: `Ready in ${slug}.` }]);
    owner.say(`@${slug} ${task.prompt}`);
    await owner.sees(`Ready in ${slug}.`);
    return task.event('prompt');
  }

  it('each runs its own tasks, behind a card that names it, and holds no chat token', async () => {
    for (const [machine, slug, other] of [
      [laptop, 'shop', server],
      [server, 'blog', laptop],
    ]) {
      const person = bridge.person();
      const file = `from-${machine.name}.txt`;
      const task = bridge.agent.script([{ ask: edit(file, 'Hello\n'), write: true }, { say: 'Written.' }]);
      person.say(`@${slug} ${task.prompt}`);
      const card = await person.card('+Hello');
      expect(card.text.replaceAll(file, '')).toContain(machine.name);
      expect(existsSync(join(machine.workspace, file))).toBe(false);
      person.tap(card, 'Allow');
      await person.sees('Written.');
      expect([contentOf(machine, file), existsSync(join(other.workspace, file))]).toEqual(['Hello\n', false]);
      expect(filesHolding(machine.home.base, bridge.tg.token)).toEqual([]);
    }
    owner.say('/ws');
    await owner.sees(/shop.*laptop.*blog.*server/s);
  });

  it('a document reaches the agent whole, and a file of the workspace reaches the chat whole', async () => {
    await begin('shop');
    const [sent, fetched] = [randomBytes(1_500_000), randomBytes(1_500_000)];
    const task = bridge.agent.script([{ say: 'Got it.' }]);
    bridge.tg.document('report.bin', sent, { caption: task.prompt, thread: owner.thread });
    const [path] = /\/\S+report\.bin/.exec((await task.event('prompt')).text);
    expect((await laptop.run(['sha256sum', path])).stdout).toContain(sha256(sent));
    await owner.sees('Got it.');

    writeFileSync(join(laptop.workspace, 'build.bin'), fetched);
    owner.say('/file build.bin');
    const { file } = await bridge.until('the file', () => owner.news().find((message) => message.file));
    expect(sha256(file.bytes)).toBe(sha256(fetched));
  });

  it('a voice note becomes a task', async () => {
    await begin('blog');
    const task = bridge.agent.script([{ say: 'Heard you.' }]);
    bridge.tg.voice(`rename the button ${task.prompt}`, { thread: owner.thread });
    await owner.sees('🎙 rename the button');
    await owner.sees('Heard you.');
    expect((await task.event('prompt')).cwd).toBe(server.inside(server.workspace));
  });

  it('a fork works beside the workspace, and is merged into it', async () => {
    const task = bridge.agent.script([{ ask: edit('forked.txt', 'In the fork\n'), write: true }]);
    owner.say(`/fork @blog ${task.prompt}`);
    owner.tap(await owner.card('In the fork'), 'Allow');
    const card = await owner.card('Merge this into');
    expect((await task.event('prompt')).cwd).toContain(server.inside(server.home.forks));
    expect(existsSync(join(server.workspace, 'forked.txt'))).toBe(false);
    owner.tap(card, 'Merge');
    await owner.sees('Merged into');
    expect(await git(server, 'show', 'HEAD:forked.txt')).toBe('In the fork\n');
  });

  it('a turn is read on the review page', async () => {
    const review = connectReview(bridge);
    onTestFinished(review.close);
    const task = bridge.agent.script([{ ask: shell('seq 30000 > numbers.txt'), execute: true }]);
    owner.say(`@blog ${task.prompt}`);
    owner.tap(await owner.card('seq 30000'), 'Allow');
    const page = await review.open(bridge.tg.openApp(await owner.card(/📊.*\+30,?000/)));
    expect(await page.ask('change')).toMatchObject({ workspace: 'blog', machine: 'server' });
    expect((await page.read(['numbers.txt'])).contents[0].patch).toContain('+30000');
  });

  it('a turn is shown as a diff, and undone', async () => {
    const task = bridge.agent.script([{ ask: shell('echo spoilt > README.md'), execute: true }, { say: 'Done.' }]);
    owner.say(`@shop ${task.prompt}`);
    owner.tap(await owner.card('echo spoilt'), 'Allow');
    await owner.card('+1 −1');
    owner.say('/diff');
    await owner.sees('+spoilt');
    owner.say('/undo');
    owner.tap(await owner.card('Undo th'), 'Undo');
    await owner.sees('Undone');
    expect(contentOf(laptop, 'README.md')).toBe('# shop\n');
  });

  it("/resume goes on with a session from that machine's desk", async () => {
    const { cwd } = await begin('blog');
    const history = [
      ['user', 'Fix the feed'],
      ['agent', 'It was the dates.'],
    ];
    const session = JSON.stringify({ id: 'desk', cwd, history, updatedAt: new Date() });
    writeFileSync(join(bridge.home.base, 'agent', 'desk.session'), session);
    owner.say('/resume');
    owner.tap(await owner.card('Which session'), 'Fix the feed');
    await owner.sees('It was the dates.');
    const task = bridge.agent.script([{ say: 'Going on.' }]);
    owner.say(task.prompt);
    await owner.sees('Going on.');
    expect(await task.event('prompt')).toMatchObject({ sessionId: 'desk', cwd });
  });

  it('/jobs lists what an agent keeps running there, and stops it', async () => {
    const { preset } = bridge.agent;
    const reports = { method: '_report', jobs: { when: { kind: 'jobs' }, titles: 'titles.*' } };
    server.home.writePreset({ id: 'reporting', acp: { ...preset.acp, reports } });
    server.addWorkspace('api', server.home.makeWorkspace('api'), 'reporting');
    await bridge.network.serves(server, 'api');
    const { sessionId } = await begin('api');
    const report = { jsonrpc: '2.0', method: '_report', params: { sessionId, kind: 'jobs', titles: ['Dev server'] } };
    owner.say(bridge.agent.script([{ raw: `${JSON.stringify(report)}\n` }, { say: 'It is up.' }]).prompt);
    await owner.sees('It is up.');
    await bridge.until('the job', () => bridge.db().prepare('SELECT 1 FROM jobs').get());

    owner.say('/jobs');
    owner.tap(await owner.card('Dev server'), 'Stop');
    await owner.sees('Stopped “Dev server”');
    await bridge.until('its session to close', () =>
      bridge.agent.events('close').some((event) => event.sessionId === sessionId),
    );
  });

  it('a name that is taken stays with its first holder, and the chat learns the new one', async () => {
    const path = server.home.makeWorkspace('shop');
    owner.mark();
    server.addWorkspace('shop', path);
    const renamed = () => server.config().workspaces.find((each) => each.path === server.inside(path));
    const { slug } = await bridge.until('the new name', () => renamed().slug !== 'shop' && renamed());
    await owner.sees(slug);
    await bridge.network.serves(server, slug);
    owner = bridge.person();
    expect((await begin(slug)).cwd).toBe(server.inside(path));
    owner = bridge.person();
    expect((await begin('shop')).cwd).toBe(laptop.inside(laptop.workspace));
  });
});
