// Another machine, with its own network, processes and files. Its disk is mounted over the folder that holds the
// gateway's home and every other machine's disk. So it sees none of them, and its paths mean nothing outside it.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { connect, createServer, type Server } from 'node:net';
import { join } from 'node:path';
import { pipeline } from 'node:stream';
import { text } from 'node:stream/consumers';
import { parse, stringify } from 'yaml';
import { writeAtomically } from '../../../shared/base/files.ts';
import { readStatus } from '../../../shared/runtime/status.ts';
import { makeHome, type TestHome } from '../home.ts';
import { canRun, childrenOf, commandOf, descendantsOf, ownIdOf, signal } from '../processes.ts';
import { bundle, tail } from '../services.ts';
import { until } from '../until.ts';
import { entering, hold, OWN_PIDS } from './namespaces.ts';
import type { Sshd } from './sshd.ts';

/** The scripted agent's folder is the one that all machines share, so that one script and one log serve them all. */
const SHARED_FOLDERS = ['agent'];

export async function startMachine(name: string, gateway: TestHome, sshd: Sshd, extraEnv: NodeJS.ProcessEnv = {}) {
  const disk = join(gateway.base, 'machines', name);
  for (const folder of ['etc/ssh', 'tmp']) mkdirSync(join(disk, folder), { recursive: true });
  const home = makeHome(disk);
  /** What the machine calls a path under `home.base`. */
  const inside = (path: string) => path.replace(disk, () => gateway.base);
  const env = {
    ...home.env,
    HOME: inside(home.user),
    CARAKA_HOME: inside(home.root),
    TMPDIR: inside(join(disk, 'tmp')),
    ...extraEnv,
  };
  writeFileSync(join(disk, 'etc/passwd'), `root:*:0:0::${env.HOME}:/bin/sh\n`);
  sshd.admit(home);

  const shared = SHARED_FOLDERS.filter((folder) => existsSync(join(gateway.base, folder)));
  const unshare = [...entering(sshd.pid), 'unshare', '--net', '--mount', ...OWN_PIDS];
  const holder = await hold(unshare, 'machine.sh', [disk, gateway.base, ...shared]);
  const [init] = childrenOf(holder.pid);
  const link = sshd.connect(init);
  const output = join(home.base, 'output');
  const relays: Server[] = [];

  /** Runs a command there, in the user's home folder. Resolves to its exit code and all that it printed. */
  async function run(argv: string[], input = '') {
    const [program, ...args] = [...entering(init, '--net', '--mount', '--pid'), 'env', `--chdir=${env.HOME}`, ...argv];
    const child = spawn(program, args, { env });
    child.stdin.on('error', () => {}).end(input);
    const [[code], stdout, stderr] = await Promise.all([once(child, 'close'), text(child.stdout), text(child.stderr)]);
    return { code: code as number | null, stdout, stderr };
  }

  /** Starts a command that goes on until the machine ends. What it prints is part of `logs`. */
  const launch = (argv: string[]) => run(['sh', '-c', '"$@" >>"$0" 2>&1 &', inside(output), ...argv]);

  /** The launched processes whose command line matches, by the ids that they have outside the machine. */
  const pidsOf = (command: RegExp) => descendantsOf(init).filter((pid) => command.test(commandOf(pid)));

  /** The runner that last wrote its status, if it lives. */
  function runnerPid() {
    const pid = readStatus(home, 'agent-runner')?.pid;
    return descendantsOf(init).find((each) => ownIdOf(each) === pid);
  }

  const config = () => parse(readFileSync(home.config, 'utf8'));

  return {
    name,
    /** Its files, at the paths by which a test reaches them. */
    home,
    inside,
    run,
    launch,
    pidsOf,
    ...link,
    runnerPid,
    isReady: () => Boolean(runnerPid()) && readStatus(home, 'agent-runner')?.state === 'ready',
    config,
    /** Adds a folder to the config of a joined machine, as its user would. */
    addWorkspace(slug: string, path: string, agent = 'scripted', settings = {}) {
      const edited = config();
      edited.workspaces.push({ slug, path: inside(path), agent, ...settings });
      writeAtomically(home.config, stringify(edited));
    },
    caraka: (...words: string[]) => run([process.execPath, bundle('caraka'), ...words]),
    /** Returns how many there were. */
    killSsh: () => pidsOf(/^(\S*\/)?ssh /).filter((pid) => signal(pid, 'SIGKILL')).length,
    /** Stops every launched process. Its kernel still takes packets, unless the link is cut too. */
    async pause() {
      await until(`${name} to stand still`, () => {
        for (const pid of descendantsOf(init)) signal(pid, 'SIGSTOP');
        return !descendantsOf(init).some(canRun);
      });
    },
    /** Children first, since a parent that runs again may start or end one. */
    resume() {
      for (const pid of descendantsOf(init).reverse()) signal(pid, 'SIGCONT');
    },
    /** Makes a fake on the test's loopback answer at the same address on the machine's. */
    async reach(url: string) {
      const { hostname, port } = new URL(url);
      const path = join(home.base, `${port}.sock`);
      const relay = createServer((socket) => pipeline(socket, connect(Number(port), hostname), socket, () => {}));
      relays.push(relay);
      await once(relay.listen(path), 'listening');
      await launch(['socat', `TCP-LISTEN:${port},bind=${hostname},fork`, `UNIX-CONNECT:${inside(path)}`]);
      await until(`port ${port} on ${name}`, async () => (await run(['ss', '-Hltn', `sport = ${port}`])).stdout);
    },
    logs: () =>
      [output, ...readdirSync(home.logs).map((file) => join(home.logs, file))]
        .filter(existsSync)
        .map((path) => `--- ${name}: ${path.slice(home.base.length + 1)}\n${tail(readFileSync(path, 'utf8'))}`)
        .join('\n'),
    async close() {
      await holder.release();
      for (const relay of relays) relay.close();
    },
  };
}
export type Machine = Awaited<ReturnType<typeof startMachine>>;
