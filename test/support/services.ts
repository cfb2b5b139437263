// Runs built services as direct children, without pm2.
import { type ChildProcess, execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { Health } from '../../shared/runtime/service.ts';
import type { TestHome } from './home.ts';
import { until } from './until.ts';

export const bundle = (name: string) => fileURLToPath(new URL(`../../dist/${name}.cjs`, import.meta.url));

const isRunning = (child: ChildProcess) => child.exitCode === null && child.signalCode === null;
export const tail = (text: string) => text.trimEnd().split('\n').slice(-25).join('\n');

/** Looks at command lines, since a worker that has only just started has written no file that names it. */
const hasLiveWorker = ({ checkpoints }: TestHome) =>
  execFileSync('ps', ['-A', '-ww', '-o', 'args='], { encoding: 'utf8', maxBuffer: 1 << 28 }).includes(checkpoints);

export function createServices(home: TestHome, env: NodeJS.ProcessEnv) {
  const children = new Map<string, ChildProcess>();
  let output = '';

  /** What the service's latest process has reported. */
  function health(name: string): (Health & { pid: number }) | undefined {
    const path = join(home.run, `${name}.json`);
    const status = existsSync(path) ? JSON.parse(readFileSync(path, 'utf8')) : undefined;
    return status?.pid === children.get(name)?.pid ? status : undefined;
  }

  function logs() {
    const files = existsSync(home.logs) ? readdirSync(home.logs) : [];
    const parts = files.map((file) => `--- ${file}\n${tail(readFileSync(join(home.logs, file), 'utf8'))}`);
    return [...parts, `--- stdout and stderr\n${tail(output)}`].join('\n');
  }

  /** Starts a service and waits until it reports `state`. */
  async function start(name: string, state: Health['state'] = 'ready') {
    const earlier = children.get(name);
    if (earlier && isRunning(earlier)) throw new Error(`${name} is already running.`);
    if (!existsSync(bundle(name))) throw new Error(`${bundle(name)} is missing. Run "npm run build".`);
    const child = spawn(process.execPath, [bundle(name)], { cwd: home.base, env, stdio: ['ignore', 'pipe', 'pipe'] });
    children.set(name, child);
    for (const stream of [child.stdout, child.stderr])
      stream.on('data', (data) => {
        output += `${name}: ${data}`;
      });
    const reached = () => {
      if (health(name)?.state === state) return true;
      if (!isRunning(child)) throw new Error(`${name} ended (${child.exitCode ?? child.signalCode}).\n${logs()}`);
    };
    await until(`${name} to be ${state}`, reached, { explain: logs });
  }

  /** Signals a service and waits for it to end; with 0 it only waits. Returns its exit code. */
  async function stop(name: string, signal: NodeJS.Signals | 0 = 'SIGTERM') {
    const child = children.get(name);
    if (child && isRunning(child)) {
      const stuck = setTimeout(() => child.kill('SIGKILL'), 5000);
      child.kill(signal);
      await once(child, 'exit');
      clearTimeout(stuck);
    }
    return child?.exitCode;
  }

  // A test file that never reaches `close` must leave nothing behind either.
  function killAll() {
    for (const child of children.values()) child.kill('SIGKILL');
  }
  process.on('exit', killAll);

  return {
    health,
    logs,
    start,
    stop,
    pid: (name: string) => children.get(name)?.pid,
    /** A crash, and the restart that pm2 would make. */
    async kill(name: string) {
      await stop(name, 'SIGKILL');
      await start(name);
    },
    async close() {
      await Promise.all([...children.keys()].map((name) => stop(name, 'SIGKILL')));
      process.off('exit', killAll);
      await until('the checkpoint workers to follow their runner', () => !hasLiveWorker(home));
    },
  };
}
