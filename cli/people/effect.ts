// Finds out whether a running bridge has taken up an edit of `people`.
import { CHANNELS } from '../../services/channels.ts';
import type { Home } from '../../shared/base/home.ts';
import { loadAppliedConfig } from '../../shared/config/applied.ts';
import type { Config } from '../../shared/config/schema.ts';
import { readBridge, serviceViewOf } from '../../shared/runtime/bridge.ts';
import { waitUntil } from '../bridge/wait.ts';

const APPLY_TIMEOUT_MS = 8000;

export const isGatewayRunning = (home: Home) => Boolean(serviceViewOf(readBridge(home), 'gateway').pid);

export const configInEffect = (home: Home) => loadAppliedConfig(home, CHANNELS).config;

/** Waits until the gateway's config meets the condition. Resolves to false if the gateway holds the edit back. */
export async function waitForEffect(home: Home, isMet: (config: Config) => boolean) {
  await waitUntil(APPLY_TIMEOUT_MS, () => isMet(configInEffect(home)));
  return isMet(configInEffect(home));
}
