// Updates the runner's config to match the applied one, which the gateway publishes, or on a joined machine the runner.
import { parseConfigVersion, readAppliedText } from '../../../shared/config/applied.ts';
import { lostWorkspaces } from '../../../shared/config/changes.ts';
import type { Service } from '../../../shared/runtime/service.ts';

/**
 * Returns a function that loads the applied config. `endAgent` is called for each workspace that was removed or moved.
 */
export function createConfigFollower(service: Service, startText: string, endAgent: (slug: string) => void) {
  const { home, channels, config } = service;
  let loadedText = startText;
  return () => {
    const text = readAppliedText(home);
    if (text === undefined || text === loadedText) return;
    const newConfig = parseConfigVersion(home, channels, text).config;
    const lostSlugs = lostWorkspaces(config, newConfig);
    loadedText = text;
    // Change the object in place, because the runner's parts hold references to it.
    for (const key of Object.keys(config)) Reflect.deleteProperty(config, key);
    Object.assign(config, newConfig);
    for (const slug of lostSlugs) endAgent(slug);
  };
}
