// A running bridge on the fake Telegram, whose gateway has no workspace and whose runners are on other machines.
import { startBridge } from '../bridge.ts';
import { startNetwork } from './network.ts';

export async function startNetworkedBridge(options: Parameters<typeof startBridge>[0] = {}) {
  const bridge = await startBridge({ workspaces: [], ...options });
  const network = await startNetwork(bridge).catch(async (error) => {
    await bridge.close();
    throw error;
  });
  bridge.alsoExplain(network.logs);

  /** Joins a new machine with the scripted agent and one repository. */
  async function joinMachine(name: string, slug: string, files?: Record<string, string>) {
    const machine = await network.addMachine(name);
    const workspace = machine.home.makeWorkspace(slug, files);
    machine.home.writePreset(bridge.agent.preset);
    const command = await network.join(machine, { workspace });
    await network.serves(machine, slug);
    return { ...machine, workspace, command };
  }

  return {
    ...bridge,
    network,
    joinMachine,
    async close() {
      await network.close();
      await bridge.close();
    },
  };
}
