// The people: each gives a task, decides its cards, waits for the answer or the Retry card, and gives the next.
import { idFromButtonData } from '../../services/gateway/core/choices/signing.ts';
import { sha256 } from '../../shared/base/ids.ts';
import { type Step, shell } from '../support/fakes/agent.ts';
import { type Bridge, PATIENCE } from './bridge.ts';
import type { Desk, Platform } from './platforms/platform.ts';
import { type Random, randomFor } from './random.ts';
import {
  type Attempt,
  attemptIn,
  GUARDED_WORKSPACE,
  isProgress,
  type Post,
  REVIEWER,
  type Story,
  type Task,
  WORKSPACES,
} from './record.ts';

/** By their odds. The long ones are several messages on Discord, on WhatsApp, on Telegram, and a file everywhere. */
const ANSWER_CHARS = { 60: 388, 3000: 6, 9000: 3, 40000: 2, 110000: 1 };
const FILE_CHARS = 110_000;
const MOST_ATTEMPTS = 3;

function answerFor(name: string, chars: number) {
  let text = '';
  for (let word = 0; text.length < chars; word++) text += `${name}w${word}${word % 40 === 39 ? '\n\n' : ' and '}`;
  return `${text}${name}z`;
}

function plan(script: string, index: number, random: Random, asFile: boolean, isGuarded: boolean): [Attempt, Step[]] {
  const name = `${script}a${index}`;
  const asks = Array.from({ length: Number(random.weighted({ 0: 67, 1: 30, 2: 3 })) }, (_, ask) => ({
    command: `${isGuarded ? 'rm' : 'touch'} ${name}q${ask}`,
    wanted: random.weighted({ Allow: 2, Reject: 1 }),
    second: isGuarded ? { wanted: random.weighted({ Allow: 3, Reject: 1 }) } : undefined,
  }));
  const chars = Number(random.weighted(ANSWER_CHARS));
  const answer = answerFor(name, asFile ? FILE_CHARS : chars);
  const chunks = [answer.slice(0, 20), ...(answer.slice(20).match(/.{1,4000}/gs) ?? [])];
  const steps = [...asks.map(({ command }) => ({ ask: shell(command) })), ...chunks.map((say) => ({ say }))];
  return [{ name, script, givenAt: Date.now(), answer, asks }, steps];
}

export function createPeople(seed: number, bridge: Bridge, platforms: Platform[], story: Story) {
  const attempts = new Map<string, Attempt>();
  const tasksByHash = new Map<string, Task>();
  const waiting = new Map<Attempt, (retryCard?: Post) => void>();
  const cardsSeen = new Set<string>();
  const redeliveries: { target: string; again(): void }[] = [];
  const cold = new Set<Desk>();
  const workspaceAt = new Map<Desk, string>();

  /** Some people tap twice. */
  function tap(card: Post, label: string, name: string) {
    card.tap(label);
    if (randomFor(seed, name, label).chance(0.05)) card.tap(label);
  }

  /** A typed code does not name its choice. Its chat has one task at a time, so the choice is the newest there. */
  function choiceOf({ channel, place, buttons }: Post, kind: string) {
    if (channel !== 'signal') return idFromButtonData(Object.values(buttons)[0]);
    return bridge.query<{ id: string }>(
      `SELECT choices.id FROM deliveries JOIN choices ON choices.id = deliveries.choice
       WHERE deliveries.chat = ? AND kind = ? ORDER BY deliveries.rowid DESC LIMIT 1`,
      place,
      kind,
    )[0].id;
  }

  function decide(card: Post, attempt: Attempt) {
    const ask = attempt.asks.find(({ command }) => card.text.includes(command));
    if (!ask) return;
    const answer = ask.second && card.place.startsWith(`${REVIEWER}/`) ? ask.second : ask;
    answer.tappedAt ??= Date.now();
    if (answer === ask) ask.choice ??= choiceOf(card, 'permission');
    tap(card, answer.wanted, ask.command);
  }

  /** A Retry card does not name its task, so the audit log is asked whose it is. */
  function noteInterruption(card: Post) {
    const [found] = bridge.query<{ run: string; hash: string }>(
      `SELECT run, detail ->> 'sha256' AS hash FROM audit
       WHERE event = 'run.queued' AND run = (SELECT run FROM choices WHERE id = ?)`,
      choiceOf(card, 'retry'),
    );
    const attempt = tasksByHash.get(found?.hash)?.attempts.at(-1);
    if (!attempt) return;
    attempt.reported = found.run;
    waiting.get(attempt)?.(card);
  }

  function read(post: Post) {
    if (isProgress(post)) return;
    const attempt = attempts.get(attemptIn(post.text) ?? '');
    const [button] = Object.values(post.buttons);
    if (button && !cardsSeen.has(button)) {
      cardsSeen.add(button);
      if (post.buttons.Retry) noteInterruption(post);
      else if (attempt) decide(post, attempt);
    }
    if (!attempt || post.silent || !post.text.includes(`${attempt.name}z`)) return;
    attempt.tookMs ??= post.at - attempt.givenAt;
    waiting.get(attempt)?.();
  }

  /** Resolves to the Retry card, if that is how it ended. */
  const outcomeOf = (attempt: Attempt) =>
    new Promise<Post | undefined>((resolve, reject) => {
      const overdue = setTimeout(() => reject(new Error(`Nothing came of ${attempt.name}.`)), PATIENCE.timeoutMs);
      waiting.set(attempt, (card) => {
        clearTimeout(overdue);
        waiting.delete(attempt);
        resolve(card);
      });
    });

  async function giveTask(platform: Platform, desk: Desk) {
    const { prompt, rewrite } = bridge.agent.script([]);
    const random = randomFor(seed, prompt);
    const [moves, another] = [random.chance(0.1), random.pick(WORKSPACES)];
    const anew = moves || !workspaceAt.has(desk);
    if (anew) workspaceAt.set(desk, another);
    const task: Task = { prompt, attempts: [] };
    story.tasks.push(task);
    tasksByHash.set(sha256(prompt), task);
    const isGuarded = workspaceAt.get(desk) === GUARDED_WORKSPACE;
    let card: Post | undefined;
    do {
      const [attempt, steps] = plan(
        prompt.replace('script:', ''),
        task.attempts.length,
        random,
        cold.delete(desk),
        isGuarded,
      );
      task.attempts.push(attempt);
      attempts.set(attempt.name, attempt);
      rewrite(steps);
      if (card) tap(card, 'Retry', attempt.name);
      else {
        const again = desk.write(`@${workspaceAt.get(desk)} ${prompt}`, anew);
        redeliveries.push({ target: `channel-${platform.name}`, again });
      }
      card = await outcomeOf(attempt);
    } while (card && task.attempts.length < MOST_ATTEMPTS && random.chance(0.5));
  }

  return {
    read,
    redeliveries,
    /** Everyone's next answer is a file, for which a channel loads more code. That must not pass for a leak later. */
    warmUp() {
      for (const desk of platforms.flatMap(({ desks }) => desks)) cold.add(desk);
    },
    /** Everyone works until that many tasks have been given and have ended. `pace` is awaited before each. */
    async workUntil(total: number, pace?: () => Promise<void>) {
      let limit = total;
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
