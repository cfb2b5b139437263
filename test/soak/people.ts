// The people: each gives a task, decides its cards, waits for the answer or the Retry card, and gives the next.
import { idFromButtonData } from '../../services/gateway/core/choices/signing.ts';
import { sha256 } from '../../shared/base/ids.ts';
import { type Bridge, PATIENCE } from './bridge.ts';
import { watchChanges } from './changes.ts';
import { planAttempt, type Wishes } from './plans.ts';
import type { Desk, Platform } from './platforms/platform.ts';
import { type Random, randomFor } from './random.ts';
import {
  type Ask,
  type Attempt,
  attemptIn,
  bystanderAt,
  GRANTABLE,
  GUARDED_WORKSPACE,
  isProgress,
  type Post,
  PRIVATE_WORKSPACES,
  type Story,
  type Task,
  WORKSPACES,
} from './record.ts';

const MOST_ATTEMPTS = 3;
const DAILY_COST = 100;

/** A task that passes the cost limit, or one whose card the platform refuses until it has been escalated. */
export type Ordeal = 'runaway' | 'traveller unreached' | 'sender unreached';

/** The last message of an answer or the Retry card. A turn that the budget cut off has neither. */
type Outcome = Post | 'parked';

export function createPeople(seed: number, bridge: Bridge, platforms: Platform[], story: Story) {
  const attempts = new Map<string, Attempt>();
  const tasksByHash = new Map<string, Task>();
  const waiting = new Map<Attempt, (outcome: Outcome) => void>();
  const cardsSeen = new Set<string>();
  const redeliveries: { target: string; again(): void }[] = [];
  const cold = new Set<Desk>();
  const workspaceAt = new Map<Desk, string>();
  const vacant = [...PRIVATE_WORKSPACES];
  /** Each waits for the next task that suits it. */
  const ordeals = new Set<Ordeal>();
  const parkedRuns = new Set<string>();
  const desks = platforms.flatMap((platform) => platform.desks);
  let runaways = 0;
  let mayRoam = false;

  /** Some people tap twice. */
  function tap(card: Post, label: string, name: string) {
    card.tap(label);
    if (randomFor(seed, name, label).chance(0.05)) card.tap(label);
  }

  /** A typed code does not name its choice. Its chat has one task at a time, so the choice is the newest there. */
  function choiceOf(card: Post, kind: string) {
    if (card.channel === 'signal')
      return bridge.query<{ id: string }>(
        `SELECT choices.id FROM deliveries JOIN choices ON choices.id = deliveries.choice
         WHERE deliveries.chat = ? AND kind = ? ORDER BY deliveries.rowid DESC LIMIT 1`,
        card.place,
        kind,
      )[0].id;
    const id = idFromButtonData(Object.values(card.buttons)[0]);
    if (!bystanderAt(card)) return id;
    return bridge.query<{ choice: string }>('SELECT choice FROM deliveries WHERE id = ?', id)[0].choice;
  }

  /** An operator who is offered a lasting grant for the command that is meant for one takes it. */
  function labelFor(card: Post, ask: Ask) {
    const always = Object.keys(card.buttons).find((label) => label.startsWith('Allow always'));
    if (!always || ask.wanted !== 'Allow' || !ask.command.startsWith(GRANTABLE.byTap)) return ask.wanted;
    ask.grantedAt ??= Date.now();
    return always;
  }

  /** Whoever gets an escalated card answers as its sender would. */
  function decide(card: Post, attempt: Attempt) {
    const ask = attempt.asks.find(({ command }) => card.text.includes(command));
    if (!ask) return;
    const second = bystanderAt(card) === 'reviewer' && ask.second;
    (second || ask).tappedAt ??= Date.now();
    if (!second) ask.choice ??= choiceOf(card, 'permission');
    tap(card, second ? second.wanted : labelFor(card, ask), ask.command);
  }

  /** Neither a Retry card nor a run names its task, so the audit log is asked whose it is. */
  function taskOf(run: string) {
    const sql = `SELECT detail ->> 'sha256' AS hash FROM audit WHERE event = 'run.queued' AND run = ?`;
    return tasksByHash.get(bridge.query<{ hash: string }>(sql, run)[0]?.hash);
  }

  function noteInterruption(card: Post) {
    const [{ run }] = bridge.query<{ run: string }>('SELECT run FROM choices WHERE id = ?', choiceOf(card, 'retry'));
    const attempt = taskOf(run)?.attempts.at(-1);
    if (!attempt) return;
    attempt.reported = run;
    waiting.get(attempt)?.(card);
  }

  function read(post: Post) {
    if (isProgress(post)) return;
    const attempt = attempts.get(attemptIn(post.text) ?? '');
    const isOwnChat = !bystanderAt(post);
    const [button] = Object.values(post.buttons);
    if (button && !cardsSeen.has(button)) {
      cardsSeen.add(button);
      if (post.buttons.Retry && isOwnChat) noteInterruption(post);
      else if (attempt) decide(post, attempt);
    }
    if (!attempt || !isOwnChat || post.silent || !post.text.includes(`${attempt.name}z`)) return;
    attempt.tookMs ??= post.at - attempt.givenAt;
    waiting.get(attempt)?.(post);
  }

  const outcomeOf = (attempt: Attempt) =>
    new Promise<Outcome>((resolve, reject) => {
      const overdue = setTimeout(() => reject(new Error(`Nothing came of ${attempt.name}.`)), PATIENCE.timeoutMs);
      waiting.set(attempt, (outcome) => {
        clearTimeout(overdue);
        waiting.delete(attempt);
        resolve(outcome);
      });
    });

  /**
   * Moves to a vacant private workspace, or to a shared one, or stays. Returns whether it moved. In a calm stretch each
   * person has one shared workspace. Chance would crowd some queues, and that alone can move the median time by half.
   */
  function pickWorkspace(desk: Desk, random: Random) {
    const choices = mayRoam ? WORKSPACES : [WORKSPACES[desks.indexOf(desk) % WORKSPACES.length]];
    const mustMove = !choices.includes(workspaceAt.get(desk) ?? '');
    const [wantsPrivate, moves, another] = [random.chance(0.1), random.chance(0.1), random.pick(choices)];
    const next = (wantsPrivate && vacant.shift()) || ((moves || mustMove) && another);
    if (next) workspaceAt.set(desk, next);
    return Boolean(next);
  }

  function takeOrdeal(desk: Desk, workspace: string): Wishes {
    // The lead may not decide for someone where two taps are needed.
    const canWithhold = desk.withhold && workspace !== GUARDED_WORKSPACE;
    if (canWithhold && ordeals.delete(`${desk.person ?? 'sender'} unreached`)) return { needsCard: true };
    return ordeals.delete('runaway') ? { runawayCost: ++runaways * DAILY_COST } : {};
  }

  /** Keeps the attempt's first card from its chat, until a copy has come elsewhere or the run has ended. */
  async function withholdCard(desk: Desk, { prompt }: Task, { asks: [ask] }: Attempt) {
    const release = desk.withhold?.(ask.command);
    const [{ id }] = bridge.query<{ id: number }>('SELECT max(id) AS id FROM audit');
    const ended = `SELECT 1 FROM audit JOIN runs ON runs.id = run
      WHERE audit.id > ? AND event = 'run.queued' AND detail ->> 'sha256' = ? AND endedAt IS NOT NULL`;
    const isOver = () => ask.choice || bridge.query(ended, id, sha256(prompt)).length;
    await bridge.poll(`the card for ${ask.command} to be escalated`, isOver).finally(release);
  }

  async function giveTask(platform: Platform, desk: Desk) {
    const { prompt, rewrite } = bridge.agent.script([]);
    const random = randomFor(seed, prompt);
    const anew = pickWorkspace(desk, random);
    const workspace = workspaceAt.get(desk) as string;
    const task: Task = { prompt, workspace, isTravellers: desk.person === 'traveller', attempts: [] };
    story.tasks.push(task);
    tasksByHash.set(sha256(prompt), task);
    const isPrivate = PRIVATE_WORKSPACES.includes(workspace);
    const changes = isPrivate ? watchChanges(task, bridge.folders.get(workspace) as string, story) : undefined;
    const write = (text: string, isAnew = false) =>
      redeliveries.push({ target: `channel-${platform.name}`, again: desk.write(text, isAnew) });

    async function makeAttempt(begin?: (attempt: Attempt) => void, wishes: Wishes = {}) {
      const [attempt, steps] = planAttempt(task, random, { ...wishes, asFile: cold.delete(desk) });
      task.attempts.push(attempt);
      attempts.set(attempt.name, attempt);
      rewrite(steps);
      const withheld = wishes.needsCard && withholdCard(desk, task, attempt);
      const ended = outcomeOf(attempt).finally(changes?.attemptEnded);
      begin?.(attempt);
      return (await Promise.all([ended, withheld]))[0];
    }

    let outcome = await makeAttempt(() => write(`@${workspace} ${prompt}`, anew), takeOrdeal(desk, workspace));
    const wantsRetry = (card: Post) => card.buttons.Retry && task.attempts.length < MOST_ATTEMPTS && random.chance(0.5);
    while (outcome === 'parked' || wantsRetry(outcome)) {
      const last: Outcome = outcome;
      outcome = await makeAttempt(({ name }) => last === 'parked' || tap(last, 'Retry', name));
    }
    await changes?.taskEnded(outcome.place, random, { write, tap: (card, label) => tap(card, label, prompt) });
    if (isPrivate) vacant.push(workspace);
  }

  return {
    read,
    redeliveries,
    ordeals,
    /** Begins the next attempt of each task whose turn the budget has cut off. Resolves once they have their scripts. */
    async planForParkedRuns() {
      for (const { id } of bridge.query<{ id: string }>(`SELECT id FROM runs WHERE state = 'parked'`)) {
        if (parkedRuns.has(id)) continue;
        parkedRuns.add(id);
        const { attempts: made } = taskOf(id) as Task;
        const { length } = made;
        waiting.get(made[length - 1])?.('parked');
        await bridge.poll('the next script', () => made.length > length);
      }
    },
    /** Everyone's next answer is a file, for which a channel loads more code. That must not pass for a leak later. */
    warmUp() {
      for (const desk of desks) cold.add(desk);
    },
    /** Everyone works until that many tasks have been given and have ended. The storm's `pace` is awaited before each. */
    async workUntil(total: number, pace?: () => Promise<void>) {
      let limit = total;
      mayRoam = Boolean(pace);
      async function work(platform: Platform, desk: Desk) {
        for (await pace?.(); story.tasks.length < limit; await pace?.())
          await giveTask(platform, desk).catch((error) => {
            limit = 0;
            throw error;
          });
      }
      const working = platforms.flatMap((platform) => platform.desks.map((desk) => work(platform, desk)));
      await Promise.allSettled(working);
      await Promise.all(working);
    },
  };
}
export type People = ReturnType<typeof createPeople>;
