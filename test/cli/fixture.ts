// A home with a config, the fake Telegram and the scripted agent, in which nothing runs until a test starts it.
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { readStatus } from '../../shared/runtime/status.ts';
import { createAgent } from '../support/fakes/agent.ts';
import { OWNER, startTelegram } from '../support/fakes/telegram.ts';
import { makeHome } from '../support/home.ts';
import { createPerson } from '../support/person.ts';
import { bundle } from '../support/services.ts';
import { until } from '../support/until.ts';

export const ROOT = fileURLToPath(new URL('../..', import.meta.url));
export const SERVICES = ['gateway', 'agent-runner', 'channel-telegram'];

/** Runs Node on a script. `done` resolves to the exit code and all that it printed. */
export function launch(args: string[], env: NodeJS.ProcessEnv, cwd = ROOT) {
  const child = spawn(process.execPath, args, { env, cwd });
  const printed = { stdout: '', stderr: '' };
  for (const name of ['stdout', 'stderr'] as const)
    child[name].setEncoding('utf8').on('data', (text) => {
      printed[name] += text;
    });
  child.stdin.on('error', () => {});
  const all = () => printed.stdout + printed.stderr;
  return {
    child,
    done: once(child, 'close').then(([code]) => ({ code, ...printed })),
    prints: (pattern: RegExp) => until(`${pattern} to be printed`, () => pattern.test(all()), { explain: all }),
  };
}

export function isRunning(pid: number) {
  try {
    // An orphan that has ended stays listed as a zombie until the system's first process collects it.
    return (
      process.kill(pid, 0) &&
      !(process.platform === 'linux' && /\) Z /.test(readFileSync(`/proc/${pid}/stat`, 'latin1')))
    );
  } catch {
    return false;
  }
}

/** grep passes over a file that a running service removes meanwhile. */
export const filesHolding = (folder: string, text: string) =>
  spawnSync('grep', ['-rlsF', '-D', 'skip', '-e', text, folder], { encoding: 'utf8' })
    .stdout.split('\n')
    .filter(Boolean);

export type Rig = Awaited<ReturnType<typeof prepare>>;

export async function prepare(extraEnv = {}) {
  const home = makeHome();
  const tg = await startTelegram({ topics: false });
  const agent = createAgent(join(home.base, 'agent'));
  const env = { ...home.env, TMPDIR: home.base, CARAKA_TELEGRAM_TOKEN: tg.token, ...extraEnv };
  const config = {
    workspaces: [{ slug: 'shop', path: home.makeWorkspace('shop'), agent: 'scripted' }],
    telegram: { allowFrom: [`${OWNER}`], topics: false, apiRoot: tg.apiRoot },
    memory: { provider: 'none' },
    limits: { messagesPerMinute: 600 },
  };
  home.writeConfig(config);
  home.writePreset(agent.preset);

  const begin = (words: string, more = {}) => launch([bundle('caraka'), ...words.split(' ')], { ...env, ...more });
  function caraka(words: string, more = {}, input = '') {
    const { child, done } = begin(words, more);
    child.stdin.end(input);
    return done;
  }
  const status = async () => JSON.parse((await caraka('ctl status --json')).stdout);
  const statusFile = (name: string) => readStatus(home, name);

  return {
    home,
    tg,
    agent,
    env,
    config,
    owner: createPerson(tg),
    begin,
    caraka,
    status,
    statusFile,
    /** Resolves to the pids, by service. */
    async ready(): Promise<Record<string, number>> {
      const services = await until('every service to be ready', async () => {
        const { services } = await status();
        return services.every(({ state }) => state === 'ready') && services;
      });
      return Object.fromEntries(services.map(({ name, pid }) => [name, pid]));
    },
    async close() {
      await caraka('stop');
      await tg.close();
      home.remove();
    },
  };
}
