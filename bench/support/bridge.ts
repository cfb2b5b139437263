// The built product under `caraka start`, as a user runs it, with fake platforms and the scripted agent.
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import Database from 'better-sqlite3';
import { readStatus } from '../../shared/runtime/status.ts';
import { launch } from '../../test/cli/fixture.ts';
import type { Core, Platform, Seen } from '../../test/conformance/driver.ts';
import { type AgentOptions, createAgent, type Step } from '../../test/support/fakes/agent.ts';
import { makeHome } from '../../test/support/home.ts';
import { bundle } from '../../test/support/services.ts';
import { now, until } from '../../test/support/until.ts';
import { ROUND_TRIP_MS } from './floors.ts';
import { prose, words } from './inputs.ts';
import { copyHistory } from './past.ts';

export interface Size {
  name: string;
  workspaces: number;
  /** Of the history, which has ten audit rows for each and a session for every five. */
  runs: number;
  /** Characters in an answer. */
  answer: number;
}

export const EMPTY: Size = { name: 'empty', workspaces: 3, runs: 0, answer: 300 };
export const USUAL: Size = { ...EMPTY, name: 'usual', runs: 1000 };
export const TENFOLD: Size = { name: '10×', workspaces: 30, runs: 10_000, answer: 1200 };
export const MILLION: Size = { ...EMPTY, name: 'a million rows', runs: 100_000 };

const OPEN_RUNS = 'SELECT 1 FROM runs WHERE endedAt IS NULL';
const OWED = 'SELECT 1 FROM outbox WHERE message IS NULL';

interface Options {
  size?: Size;
  config?: object;
  /** Settings for every workspace. */
  workspace?: object;
  env?: Record<string, string>;
  agent?: AgentOptions;
  prepare?: Platform['prepare'];
}

/** Polling would take the CPU from the step that is being timed, so each wait sleeps through the usual case first. */
export const standBack = () => sleep(ROUND_TRIP_MS);
/** Long enough for what the last step left in flight, such as an edit or the next poll. */
export const settle = () => sleep(ROUND_TRIP_MS * 2.5);

/** Nothing runs until `start`. */
export async function prepareBridge(platforms: Platform[], { size = USUAL, ...options }: Options = {}) {
  const home = makeHome();
  const explain = () => platforms.map((platform) => platform.transcript?.()).join('\n');
  const wait: typeof until = (what, probe) => until(what, probe, { explain });
  const agent = createAgent(join(home.base, 'agent'), options.agent, { explain });
  const env = Object.assign({}, home.env, options.env, ...platforms.map((platform) => platform.env));
  const workspaces = Array.from({ length: size.workspaces }, (_, index) => {
    const slug = ['shop', 'api', 'docs'][index] ?? `project${index}`;
    const files = Array.from({ length: index ? 1 : 200 }, (_, file) => [`notes/${file}.md`, prose(2000)]);
    return { slug, path: home.makeWorkspace(slug, Object.fromEntries(files)), agent: 'scripted', ...options.workspace };
  });
  const defaults = { workspaces, limits: { messagesPerMinute: 6000 } };
  home.writeConfig(Object.assign(defaults, ...platforms.map(({ config }) => config), options.config));
  home.writePreset(agent.preset);
  if (size.runs) copyHistory(home, size.runs);
  for (const each of [...platforms, options]) await each.prepare?.(home);

  const services = ['gateway', 'agent-runner', ...platforms.flatMap((platform) => platform.services ?? [])];
  const status = (name: string) => readStatus(home, name);
  let host: ReturnType<typeof launch> | undefined;

  // A run that ends abruptly, as when its reader leaves, must leave no bridge behind.
  const abandon = () => host?.child.kill();
  process.on('exit', abandon);

  async function untilNoRow(what: string, query: string) {
    const database = new Database(home.database, { readonly: true });
    const statement = database.prepare(query);
    await wait(what, () => !statement.get()).finally(() => database.close());
  }

  async function stop() {
    host?.child.kill();
    await host?.done;
    host = undefined;
  }

  return {
    home,
    env,
    agent,
    workspaces,
    services,
    status,
    until: wait,
    hostPid: () => host?.child.pid ?? 0,
    /** Returns when it was launched. */
    async start() {
      const launchedAt = now();
      host = launch([bundle('caraka'), 'start'], env);
      await host.prints(/Ctrl-C/);
      for (const platform of platforms) await platform.join?.({ home, env, until: wait } as Core);
      return launchedAt;
    },
    stop,
    /** A task for the first workspace, with words around it for memory to work on. */
    task(steps: Step[], workspace = 'shop') {
      const task = agent.script(steps);
      return { ...task, text: `@${workspace} ${words(12)} ${task.prompt}` };
    },
    /** The first message since `since` that fits. */
    async sees(platform: Platform, since: number, fits: (seen: Seen) => unknown) {
      await standBack();
      return wait(`a message that fits ${fits}`, () => platform.seen().find((seen) => seen.t > since && fits(seen)));
    },
    /** Waits until the chat has all that it is owed. */
    delivered: () => untilNoRow('the outbox to be empty', OWED),
    /** Waits until no run is left either. */
    idle: () => untilNoRow('the bridge to have nothing left to do', `${OPEN_RUNS} UNION ALL ${OWED}`),
    async [Symbol.asyncDispose]() {
      await stop();
      process.off('exit', abandon);
      for (const platform of platforms) await platform.close?.();
      home.remove();
    },
  };
}
export type Bridge = Awaited<ReturnType<typeof prepareBridge>>;

export async function startBridge(...given: Parameters<typeof prepareBridge>) {
  const bridge = await prepareBridge(...given);
  try {
    await bridge.start();
  } catch (error) {
    await bridge[Symbol.asyncDispose]();
    throw error;
  }
  return bridge;
}
