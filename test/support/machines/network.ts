// Machines around a gateway's home, which join it by the commands that a user runs.
import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import type { TestHome } from '../home.ts';
import { bundle, tail } from '../services.ts';
import { until } from '../until.ts';
import { type Machine, startMachine } from './machine.ts';
import { startSshd } from './sshd.ts';

export interface Joining {
  /** A folder from the machine's `home.makeWorkspace`. */
  workspace: string;
  agent?: string;
  login?: '--authorize' | '--use-my-key';
}

/** `env` is the environment of the `caraka` command on the gateway's machine. */
export async function startNetwork({ home, env }: { home: TestHome; env: NodeJS.ProcessEnv }) {
  const sshd = await startSshd(home);
  const machines: Machine[] = [];
  const logs = () => [...machines.map((machine) => machine.logs()), `--- sshd\n${tail(sshd.log())}`].join('\n');

  /** Runs `caraka` on the gateway's machine, and returns what it printed. Throws if it fails. */
  async function caraka(...words: string[]) {
    const options = { env, cwd: home.base };
    return (await promisify(execFile)(process.execPath, [bundle('caraka'), ...words], options)).stdout;
  }

  /** Returns the command that `caraka machine add` prints. */
  async function invite(name: string) {
    const printed = await caraka('machine', 'add', name, '--host', sshd.host);
    const [command] = /caraka join \S+@.*/.exec(printed) ?? [];
    if (!command) throw new Error(`"caraka machine add" printed no command:\n${printed}`);
    return command;
  }

  /** Pastes that command into the machine's shell, with the answers to its questions. */
  function accept(machine: Machine, command: string, joining: Joining) {
    const { workspace, agent = 'scripted', login = '--authorize' } = joining;
    const answers = [login, '--workspace', machine.inside(workspace), '--agent', agent, '--yes'];
    const script = `${command.replace('caraka', '"$0"')} "$@"`;
    return machine.run(['sh', '-c', `"${process.execPath}" ${script}`, bundle('caraka'), ...answers]);
  }

  const list = async () => JSON.parse(await caraka('machine', 'list', '--json'));

  /** Waits until the gateway has the machine online with that workspace. */
  const serves = (machine: Machine, slug: string) =>
    until(
      `the gateway to serve ${slug} on ${machine.name}`,
      async () =>
        (await list()).some(
          ({ name, isOnline, workspaces }) => name === machine.name && isOnline && workspaces.includes(slug),
        ),
      { explain: logs },
    );

  return {
    sshd,
    list,
    serves,
    caraka,
    invite,
    accept,
    logs,
    /** A machine that can log in to the gateway's, and has not joined. */
    async addMachine(name: string, extraEnv?: NodeJS.ProcessEnv) {
      const machine = await startMachine(name, home, sshd, extraEnv);
      machines.push(machine);
      return machine;
    },
    /** Joins and starts Caraka there, and waits until its runner is ready. Returns the command, whose code is now used. */
    async join(machine: Machine, joining: Joining) {
      const command = await invite(machine.name);
      const { code, stdout, stderr } = await accept(machine, command, joining);
      if (code !== 0) throw new Error(`"${command}" failed:\n${stdout}${stderr}\n${logs()}`);
      await machine.launch([process.execPath, bundle('caraka'), 'start']);
      await until(`the runner of ${machine.name} to be ready`, machine.isReady, { explain: logs });
      return command;
    },
    /** Leaves the files, which go with the gateway's home. */
    async close() {
      await Promise.all(machines.map((machine) => machine.close()));
      await sshd.close();
    },
  };
}
