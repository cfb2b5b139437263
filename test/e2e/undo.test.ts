import { execSync } from 'node:child_process';
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it, onTestFinished } from 'vitest';
import { isAlive } from '../../shared/base/process.ts';
import { startBridge } from '../support/bridge.ts';
import { edit, read, shell } from '../support/fakes/agent.ts';

async function start(options) {
  const bridge = await startBridge({ topics: false, ...options });
  onTestFinished(() => bridge.close());
  const { owner, agent, env } = bridge;
  const { path } = bridge.workspaces[0];
  const sh = (command, cwd = path) => execSync(command, { cwd, env, encoding: 'utf8' }).trim();

  /** Has the agent really run a command, allowed by a tap, and then play the other steps. */
  async function work(command, ...laterSteps) {
    const task = agent.script([{ ask: shell(command), execute: true }, ...laterSteps]);
    owner.say(task.prompt);
    owner.tap(await owner.card(command.slice(0, 20)), 'Allow');
    return task;
  }
  async function turn(command) {
    await work(command, { say: 'Done.' });
    return owner.card('📊');
  }
  async function undo(command = '/undo') {
    owner.say(command);
    owner.tap(await owner.card('Undo th'), 'Undo');
    return owner.card('Undone');
  }
  const state = () => sh('git status --short; git diff; git diff --cached; git log --oneline --all; git stash list');
  return { ...bridge, path, sh, work, turn, undo, state };
}

it("restores the user's uncommitted work, takes back commits, tells the agent, and can be redone", async () => {
  const { owner, agent, sh, turn, state, audit } = await start();
  sh('echo staged > staged.txt; git add .; echo mine >> README.md; echo draft > draft.txt');
  const before = state();
  const line = await turn('echo theirs > README.md; rm draft.txt; echo new > new.txt; git add -A; git commit -qm Fix');
  const after = state();
  expect(line.text).toContain('3 files changed, +2 −3');

  owner.say('/diff');
  expect((await owner.sees('last task')).text).toContain('+theirs');
  owner.tap(line, 'Undo');
  const card = await owner.card('Undo this task');
  expect(card.text).toMatch(
    /README.md.*draft.txt \(comes back\).*new.txt \(is deleted\).*Fix.*Cannot restore.*on the computer/s,
  );
  expect([card.buttons[0].text, state()]).toEqual(['Undo', after]);
  owner.tap(card, 'Undo');
  const result = await owner.card('Undone: 3 files restored, 1 commit taken back.');
  expect(state()).toBe(before);

  const next = agent.script([{ say: 'Understood.' }]);
  owner.say(next.prompt);
  await owner.sees('Understood.');
  expect(next.events('prompt')[0].text).toMatch(/The user undid.*new\.txt/);
  owner.tap(result, 'Redo');
  owner.tap(await owner.card('Bring back'), 'Redo');
  await owner.sees('Brought back');
  expect([state(), audit('undo.done').length]).toEqual([after, 2]);
});

it('keeps later changes, changes nothing on a collision, and goes back several turns', async () => {
  const { owner, sh, turn, undo } = await start();
  const first = await turn('echo one > a.txt');
  await turn('echo two > a.txt');
  sh('echo later > later.txt');
  owner.tap(first, 'Undo');
  expect((await owner.sees('Nothing was changed')).text).toContain('a.txt');

  owner.say('/undo');
  const card = await owner.card('Undo this task');
  sh('echo mine > a.txt');
  owner.tap(card, 'Undo');
  await owner.sees('Nothing was changed');
  expect(sh('cat a.txt; echo two > a.txt')).toBe('mine');
  await undo('/undo 2');
  expect(sh('git status --short')).toBe('?? later.txt');
});

it('undoes one file of a turn, redoes it, and keeps later edits of it when the rest is undone', async () => {
  const { owner, agent, sh, turn, undo } = await start();
  await turn('mkdir src lib; echo one > src/cart.ts; echo two > lib/cart.ts; mv README.md NOTES.md');
  async function undoFile(path) {
    owner.say(`/undo ${path}`);
    const card = await owner.card('Undo one file of this task');
    owner.tap(card, 'Undo');
    return [card.text, await owner.card('is as it was before the task')];
  }
  owner.say('/undo basket.ts');
  expect((await owner.sees('did not change')).text).toMatch(/basket\.ts.*NOTES\.md.*lib\/cart\.ts/s);
  owner.say('/undo cart.ts');
  await owner.sees('more than one');

  const [, result] = await undoFile('./src/cart.ts');
  expect(sh('ls')).toBe('NOTES.md\nlib');
  owner.tap(result, 'Redo');
  owner.tap(await owner.card('Bring back one file'), 'Redo');
  await owner.sees('Brought back');
  const [plan] = await undoFile('notes.md');
  expect(plan).toMatch(/NOTES\.md \(is deleted\).*README\.md \(comes back\).*other files stay/s);
  expect(sh('ls; cat src/cart.ts')).toBe('README.md\nlib\nsrc\none');

  const next = agent.script([{ say: 'Understood.' }]);
  owner.say(next.prompt);
  await owner.sees('Understood.');
  expect(next.events('prompt')[0].text).toMatch(/changes to one file.*README\.md/);
  sh('echo mine > README.md');
  await undo();
  expect(sh('ls; cat README.md')).toBe('README.md\nmine');
});

it('reports a turn that only moved a ref, and none that only read while the user edited', async () => {
  const { owner, agent, sh, turn, undo } = await start();
  expect((await turn('git branch idea')).text).toContain('Only git changed');
  const reading = agent.script([{ tool: read('README.md') }, { ask: shell('ls') }, { wait: true }, { say: 'Read.' }]);
  owner.say(reading.prompt);
  await reading.event('wait');
  sh('echo mine > desk.txt');
  reading.release();
  await owner.sees('Read.');
  await undo();
  expect(sh('git branch; git status --short')).toBe('* main\n?? desk.txt');
});

it('waits for another workspace on the same folder, and warns that its edits go too', async () => {
  const { owner, agent, home, path, sh, work, kill } = await start({ workspaces: ['shop', 'twin'] });
  writeFileSync(home.config, readFileSync(home.config, 'utf8').replace(join(home.base, 'work', 'twin'), path));
  await kill('agent-runner');
  const twin = agent.script([{ ask: shell('touch theirs'), execute: true }, { wait: true }]);
  owner.say(`@twin ${twin.prompt}`);
  owner.tap(await owner.card('touch theirs'), 'Allow');
  await twin.event('wait');
  owner.say('@shop');
  await work('rm README.md');
  owner.tap(await owner.card('📊 1 file changed'), 'Undo');
  const card = await owner.card('Undo this task');
  expect(card.text).toContain("Another workspace's agent");
  owner.tap(card, 'Undo');
  await owner.sees('An agent is working in this folder');
  expect(sh('ls')).toBe('theirs');
});

it('works in a folder outside git', async () => {
  const { owner, sh, turn, undo } = await start();
  sh('rm -r .git');
  await turn('rm README.md; echo new > new.txt');
  owner.say('/diff');
  await owner.sees('+new');
  await undo();
  expect(sh('ls -A; cat README.md')).toBe('README.md\n# shop');
});

it('works in a fork, and leaves the main checkout alone', async () => {
  const { owner, agent, sh, undo } = await start();
  const task = agent.script([{ ask: shell('touch new.txt; git add .; git commit -qm New'), execute: true }]);
  owner.say(`/fork ${task.prompt}`);
  owner.tap(await owner.card('touch new.txt'), 'Allow');
  await owner.card('📊');
  sh('echo mine > desk.txt; git add .; git commit -qm Mine');
  await undo();
  expect(sh('ls; git log --format=%s', task.events('prompt')[0].cwd)).toBe('README.md\nStart');
  expect(sh('git log --format=%s')).toBe('Mine\nStart');
});

it('leaves credential files and secrets out of a turn’s diff', async () => {
  const { owner, turn, tg } = await start();
  const line = await turn('printf "KEY=%s%s" canary 4f9a77c1 > .env; cat .env > copy.txt; echo plain > plain.txt');
  owner.tap(line, 'Diff');
  expect((await owner.sees('+plain')).text).toMatch(/\.env: credentials.*copy\.txt: holds a secret/s);
  expect(JSON.stringify(tg.shown)).not.toContain('canary4f9a77c1');
});

it('says so when a checkpoint is no longer kept', async () => {
  const { owner, turn, home, stop, start: startService } = await start();
  await turn('touch a.txt');
  await stop('agent-runner');
  rmSync(home.checkpoints, { recursive: true });
  await startService('agent-runner');
  owner.say('/undo');
  await owner.sees('Its checkpoint has expired');
});

it('records a turn that the agent began by itself', async () => {
  const { owner, agent, sh, undo } = await start();
  owner.say(
    agent.script([{ say: 'Soon.' }, { after: [{ ask: edit('late.txt', 'late\n'), write: true }, { say: 'Written.' }] }])
      .prompt,
  );
  owner.tap(await owner.card('+late'), 'Allow');
  await owner.card('📊 1 file');
  await undo();
  expect(sh('git status --short')).toBe('');
});

describe('a kill', () => {
  function workerPid({ checkpoints }) {
    const [folder] = readdirSync(checkpoints);
    return JSON.parse(readFileSync(join(checkpoints, folder, 'worker.json'), 'utf8')).pid;
  }

  it('of the runner in a turn leaves that turn with its evidence line and its undo', async () => {
    const { owner, sh, work, undo, kill } = await start();
    await (await work('rm README.md', { wait: true })).event('wait');
    await kill('agent-runner');
    await owner.card('📊 1 file changed');
    await undo();
    expect(sh('git status --short')).toBe('');
  });

  it('of the runner ends the checkpoint worker too', async () => {
    const { home, turn, stop, until } = await start();
    await turn('rm README.md');
    const [folder] = readdirSync(home.checkpoints);
    const worker = JSON.parse(readFileSync(join(home.checkpoints, folder, 'worker.json'), 'utf8'));
    expect(isAlive(worker)).toBe(true);
    await stop('agent-runner', 'SIGKILL');
    await until('the worker to end', () => !isAlive(worker));
  });

  it('of the runner in the undo of one file lets it happen once', async () => {
    const { owner, sh, path, turn, kill, audit, until } = await start();
    sh('mkdir data; for n in $(seq 1500); do echo $n > data/$n; done');
    await turn('rm -r data; echo file > data; touch other');
    owner.say('/undo data');
    owner.tap(await owner.card('Undo one file'), 'Undo');
    await until('the undo to begin', () => existsSync(join(path, 'data/1')));
    await kill('agent-runner');
    await owner.sees('is as it was before the task');
    expect([sh('ls; ls data | wc -l | xargs'), audit('undo.done').length]).toEqual(['README.md\ndata\nother\n1500', 1]);
  });

  it.each(['agent-runner', 'gateway', 'checkpoint worker'])(
    'of the %s in an undo lets it happen once',
    async (service) => {
      const { owner, sh, path, home, turn, kill, audit, until, settled } = await start();
      await turn('for n in $(seq 1500); do echo $n > $n.txt; done');
      owner.say('/undo');
      owner.tap(await owner.card('Undo this task'), 'Undo');
      await until('the undo to begin', () => readdirSync(path).length < 1500);
      if (service === 'checkpoint worker') process.kill(workerPid(home), 'SIGKILL');
      else await kill(service);
      await owner.sees('Undone: 1500 files');
      await settled();
      expect([sh('git status --short'), audit('undo.done').length]).toEqual(['', 1]);
      expect(owner.news().filter(({ text }) => /Undone|could not/.test(text))).toHaveLength(1);
    },
  );
});

describe('with no checkpoint', () => {
  function breakCheckpoints(home) {
    rmSync(home.checkpoints, { recursive: true, force: true });
    writeFileSync(home.checkpoints, 'Not a folder.');
  }
  const twoWrites = [
    { ask: edit('a.txt', 'first\n'), write: true },
    { ask: edit('b.txt', 'second\n'), write: true },
  ];

  it('asks once before the first write, also inside a window', async () => {
    const { owner, agent, sh } = await start({ prepare: breakCheckpoints });
    owner.say('/yolo 10m');
    const windowCard = await owner.card();
    owner.tap(windowCard, windowCard.buttons[0].text);
    owner.say(agent.script(twoWrites).prompt);
    const card = await owner.card('No checkpoint of the files could be saved');
    expect(sh('ls')).toBe('README.md');
    owner.tap(card, 'Allow');
    await owner.sees('📊 No checkpoint');
    expect(sh('ls').split('\n')).toHaveLength(3);
  });

  it("stops all of the turn's writes on Reject", async () => {
    const { owner, agent, sh } = await start({ prepare: breakCheckpoints });
    const task = agent.script(twoWrites);
    owner.say(task.prompt);
    owner.tap(await owner.card('+first'), 'Allow');
    owner.tap(await owner.card('No checkpoint of the files could be saved'), 'Reject');
    await owner.sees('changes were refused');
    expect([sh('ls'), task.events('outcome').map(({ outcome }) => outcome)]).toEqual([
      'README.md',
      ['reject_once', 'reject_once'],
    ]);
  });

  it('does not prompt an agent that may write unasked before someone agrees', async () => {
    const preset = { id: 'writer', cli: { command: 'sh', args: ['-c', 'cat > prompt.txt; echo Written.'] } };
    const { owner, path, home } = await start({
      workspaces: [{ slug: 'shop', agent: 'writer' }],
      prepare(given) {
        given.writePreset(preset);
        breakCheckpoints(given);
      },
    });
    owner.say('Write it');
    const consent = await owner.card();
    owner.tap(consent, consent.buttons[0].text);
    owner.tap(await owner.card('No checkpoint of the files could be saved'), 'Reject');
    await owner.sees('Stopped');
    expect(existsSync(join(path, 'prompt.txt'))).toBe(false);

    rmSync(home.checkpoints);
    mkdirSync(home.checkpoints);
    owner.say('Write it now');
    await owner.card('📊 1 file changed');
  });
});

it('on a hung git, stops at once, asks at the deadline, and goes on when git does', async () => {
  const realGit = execSync('command -v git', { encoding: 'utf8' }).trim();
  const { owner, agent, home, sh, stop, start: startService, env } = await start();
  const [bin, hangs] = [join(home.base, 'bin'), join(home.base, 'hangs')];
  mkdirSync(bin);
  writeFileSync(join(bin, 'git'), `#!/bin/sh\nwhile [ -e ${hangs} ]; do sleep 0.1; done\nexec ${realGit} "$@"\n`, {
    mode: 0o755,
  });
  writeFileSync(hangs, '');
  await stop('agent-runner');
  env.PATH = `${bin}:${env.PATH}`;
  await startService('agent-runner');

  sh('echo unsaved >> README.md');
  const task = agent.script([{ ask: edit('a.txt', 'held\n'), write: true }]);
  owner.say(task.prompt);
  owner.tap(await owner.card('+held'), 'Allow');
  await owner.progress('Saving a checkpoint');
  owner.say('/stop');
  await owner.sees('Stopped');
  expect(task.events('outcome')).toMatchObject([{ outcome: 'cancelled' }]);

  owner.say(task.prompt);
  owner.tap(await owner.card('+held'), 'Allow');
  await owner.card('taking too long');
  expect(sh('ls')).toBe('README.md');
  rmSync(hangs);
  expect((await task.event('outcome', 1)).outcome).toBe('allow_once');
  await owner.card('📊 1 file changed');
}, 60_000);
