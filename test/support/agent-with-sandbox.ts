// The scripted agent under a preset that describes a sandbox. Nothing is confined, so it suits only Caraka's own rules.
import { join } from 'node:path';
import { shell } from './fakes/agent.ts';

/** The options of a bridge whose workspace `shop` has that agent, and these settings. */
export const withSandboxedAgent = (settings = {}) => ({
  workspaces: [{ slug: 'shop', agent: 'boxed', ...settings }],
  prepare(home) {
    const args = [join(import.meta.dirname, 'fakes/agent.mjs'), join(home.base, 'agent')];
    const sandbox = { tools: ['Shell'], leaveField: 'leave' };
    home.writePreset({ id: 'boxed', acp: { command: process.execPath, args, asksPermission: true, sandbox } });
  },
});

export const confinedShell = (command: string) => ({ ...shell(command), name: 'Shell' });
