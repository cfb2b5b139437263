// The scripted agent under a preset that describes a sandbox. Nothing is confined, so it suits only Caraka's own rules.
import { join } from 'node:path';
import { shell } from './fakes/agent.ts';

export const UNCONFINING_SANDBOX = { tools: ['Shell'], leaveField: 'leave' };

/** The options of a bridge whose workspace `shop` has that agent, and these settings. */
export const withSandboxedAgent = (settings = {}) => ({
  workspaces: [{ slug: 'shop', agent: 'boxed', ...settings }],
  prepare(home) {
    const args = [join(import.meta.dirname, 'fakes/agent.mjs'), join(home.base, 'agent')];
    home.writePreset({
      id: 'boxed',
      acp: { command: process.execPath, args, asksPermission: true, sandbox: UNCONFINING_SANDBOX },
    });
  },
});

export const confinedShell = (command: string) => ({ ...shell(command), name: 'Shell' });
