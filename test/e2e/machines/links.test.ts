// A joined machine that loses its link, restarts or falls asleep, while another carries on.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { edit, shell } from '../../support/fakes/agent.ts';
import { startNetworkedBridge } from '../../support/machines/bridge.ts';
import { canRunMachines } from '../../support/machines/namespaces.ts';
import { signal } from '../../support/processes.ts';

describe.runIf(canRunMachines())('a joined machine', () => {
  let bridge;
  let laptop;
  let notes;
  beforeAll(async () => {
    bridge = await startNetworkedBridge();
    laptop = await bridge.joinMachine('laptop', 'shop');
    await bridge.joinMachine('server', 'blog');
    notes = laptop.home.makeWorkspace('notes');
    laptop.addWorkspace('notes', notes);
    await bridge.network.serves(laptop, 'notes');
  }, 120_000);
  afterAll(() => bridge?.close());

  /** Gives a task in a session of its own. */
  function give(slug, steps) {
    const [person, task] = [bridge.person(), bridge.agent.script(steps)];
    person.say(`@${slug} ${task.prompt}`);
    return { ...task, person };
  }
  const messagesWith = (text) => bridge.tg.view().filter((message) => message.text.includes(text));

  it('goes on with its turn while the link is cut, and its card and its answer each arrive once', async () => {
    const task = give('shop', [{ wait: true }, { ask: shell('touch once') }, { wait: true }, { say: 'All done.' }]);

    /** Killing ssh loses all that was sent into the cut link. */
    async function cutUntil(event) {
      laptop.cut();
      task.release();
      await task.event(event);
      await bridge.until('an ssh to kill', laptop.killSsh);
      laptop.restore();
    }
    const earlierRuns = bridge.audit('run.ended').length;
    await task.event('wait');
    await cutUntil('ask');
    task.person.tap(await task.person.card('touch once'), 'Allow');
    await task.event('wait', 1);
    await cutUntil('end');
    await task.person.sees('All done.');
    await bridge.settled();

    expect(task.events('prompt')).toHaveLength(1);
    expect(task.events('outcome')).toMatchObject([{ outcome: 'allow_once' }]);
    expect([messagesWith('touch once').length, messagesWith('All done.').length]).toEqual([1, 1]);
    expect(bridge.audit('run.ended').slice(earlierRuns)).toMatchObject([{ detail: expect.stringContaining('"done"') }]);
  });

  it("loses only its own run when its runner restarts, and none when the gateway's does", async () => {
    const lost = give('shop', [{ once: [{ wait: true }] }, { say: 'Second time lucky.' }]);
    const spared = give('blog', [{ ask: shell('touch spared') }, { say: 'Never noticed.' }]);
    const card = await spared.person.card('touch spared');
    await lost.event('wait');

    await bridge.kill('agent-runner');
    signal(laptop.runnerPid(), 'SIGKILL');
    const retry = await bridge.until('the Retry card', () =>
      lost.person.news().find(({ buttons }) => buttons.some(({ text }) => text.includes('Retry'))),
    );
    spared.person.tap(card, 'Allow');
    await spared.person.sees('Never noticed.');
    lost.person.tap(retry, 'Retry');
    await lost.person.sees('Second time lucky.');
    expect([lost.events('prompt').length, spared.events('prompt').length]).toEqual([2, 1]);
  });

  it('is missed within 30 seconds of falling asleep, keeps its tasks, and on waking obeys /stop first', async () => {
    const stopped = give('shop', [{ ask: edit('unwanted.txt', 'Unwanted\n'), write: true }]);
    const card = await stopped.person.card('Unwanted');
    await laptop.pause();
    const pausedAt = Date.now();
    // The connection still looks alive, so this decision is sent, and lies in the machine's buffers until it wakes.
    stopped.person.tap(card, 'Allow');
    const outages = () => bridge.audit('machine.offline').filter((row) => row.at > pausedAt);
    const { at } = await bridge.until('the laptop to be missed', () => outages()[0], { timeoutMs: 60_000 });
    expect(at - pausedAt).toBeLessThan(30_000);
    await stopped.person.sees('laptop is offline');
    stopped.person.say('/stop');
    await stopped.person.sees('is stopped first');

    const waiting = give('notes', [{ say: 'Worth the wait.' }]);
    const { thread } = await bridge.until('the notice', () =>
      waiting.person.news().find((message) => message.thread !== stopped.person.thread && /offline/.test(message.text)),
    );
    await give('blog', [{ say: 'The server is awake.' }]).person.sees('The server is awake.');
    expect(waiting.events('prompt')).toEqual([]);

    laptop.resume();
    await waiting.person.sees('Worth the wait.');
    await stopped.person.sees('Stopped');
    await bridge.settled();
    expect(await stopped.event('outcome')).toMatchObject({ outcome: 'cancelled' });
    expect(existsSync(join(laptop.workspace, 'unwanted.txt'))).toBe(false);
    expect(waiting.events('prompt')).toMatchObject([{ cwd: laptop.inside(notes) }]);
    expect(messagesWith('offline').filter((message) => message.thread === thread)).toHaveLength(1);
    expect(outages()).toHaveLength(1);
  }, 120_000);
});
