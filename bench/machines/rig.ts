// A bridge with no workspace of its own, and machines that join it as a user's would.
import { appendFileSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'yaml';
import { readStatus } from '../../shared/runtime/status.ts';
import { startNetwork } from '../../test/support/machines/network.ts';
import { childrenOf, commandOf, descendantsOf } from '../../test/support/processes.ts';
import { bundle } from '../../test/support/services.ts';
import { until } from '../../test/support/until.ts';
import { EMPTY, startBridge } from '../support/bridge.ts';
import { median, sum } from '../support/figure.ts';
import { trips } from '../support/floors.ts';
import { telegram } from '../support/platforms.ts';
import { pssMiB } from '../support/usage.ts';

export const program = (name: string) => join(import.meta.dirname, 'programs', name);

export async function startRig() {
  const chat = await telegram({ topics: true });
  const bridge = await startBridge([chat], { size: { ...EMPTY, workspaces: 0 } });
  const network = await startNetwork(bridge).catch(async (error) => {
    await bridge[Symbol.asyncDispose]();
    throw error;
  });

  /** `delayMs` is added to the machine's link, each way. */
  async function joinMachine(name: string, { workspaces = 1, delayMs = 0 }) {
    const machine = await network.addMachine(name);
    const { home } = machine;
    const slugs = Array.from({ length: workspaces }, (_, index) => `${name}-${index}`);
    const folders = slugs.map((slug) => home.makeWorkspace(slug));
    home.writePreset(bridge.agent.preset);
    const joined = await network.accept(machine, await network.invite(name), { workspace: folders[0] });
    if (joined.code !== 0) throw new Error(`${name} could not join:\n${joined.stdout}${joined.stderr}`);
    home.writeConfig({
      ...parse(readFileSync(home.config, 'utf8')),
      workspaces: slugs.map((slug, index) => ({ slug, path: machine.inside(folders[index]), agent: 'scripted' })),
    });
    const proxy = `ProxyCommand "${process.execPath}" "${program('delay.mjs')}" %h %p ${delayMs}\n`;
    if (delayMs) appendFileSync(join(home.user, '.ssh', 'config'), proxy);
    await machine.launch([process.execPath, bundle('caraka'), 'start']);
    const isReady = () => readStatus(home, 'agent-runner')?.state === 'ready';
    await until(`the runner of ${name} to be ready`, isReady, { explain: network.logs });
    return { ...machine, slugs, folders };
  }

  /** A step's floor is one trip to the chat, and half the round trip of a bare echo through the machine's ssh. */
  async function measureLink(machine: Awaited<ReturnType<typeof joinMachine>>, name: string) {
    const { code, stdout, stderr } = await machine.run([process.execPath, program('echo.mjs'), network.sshd.host]);
    if (code !== 0) throw new Error(`The echo from ${machine.name} failed:\n${stderr}`);
    const tripMs = median(JSON.parse(stdout)) / 2;
    const floor = { value: (await trips(1)).value + tripMs, what: 'chat and link trips' };
    return { name, machine, tripMs, floor };
  }

  /** The processes that stay on the gateway's machine for each joined one. */
  function* costOfEachLink() {
    const listener = childrenOf(network.sshd.pid).find((pid) => commandOf(pid).includes('sshd')) ?? 0;
    const links = childrenOf(listener).map((pid) => [pid, ...descendantsOf(pid)]);
    const isSshd = (pid: number) => commandOf(pid).startsWith('sshd');
    const memoryOf = (fits: typeof isSshd) => median(links.map((pids) => sum(pids.filter(fits).map(pssMiB))));
    yield { name: "Memory on the gateway's machine for each link: sshd", value: memoryOf(isSshd), unit: 'MiB' };
    yield { name: 'The same: the relay', value: memoryOf((pid) => !isSshd(pid)), unit: 'MiB' };
  }

  return {
    chat,
    bridge,
    /** The same bridge, whose tasks go to that workspace. */
    bridgeTo: (slug: string): typeof bridge => ({ ...bridge, task: (steps) => bridge.task(steps, slug) }),
    join: joinMachine,
    measureLink,
    costOfEachLink,
    async [Symbol.asyncDispose]() {
      await network.close();
      await bridge[Symbol.asyncDispose]();
    },
  };
}
export type Rig = Awaited<ReturnType<typeof startRig>>;
export type JoinedMachine = Awaited<ReturnType<Rig['join']>>;
export type MeasuredLink = Awaited<ReturnType<Rig['measureLink']>>;
