// A service reads its secrets only when it starts, so set-up restarts one whose secret it has replaced.
import { join } from 'node:path';
import { CHANNELS } from '../../services/channels.ts';
import { readText } from '../../shared/base/files.ts';
import type { Home } from '../../shared/base/home.ts';
import type { SetupChange } from '../../shared/cli-kit/step.ts';
import { readBridge } from '../../shared/runtime/bridge.ts';
import { ownSecretsByService } from '../../shared/secrets/secrets.ts';

/** Call this before the changes are saved. A service that the user has stopped is left out. */
export function servicesWithNewSecrets(home: Home, changes: SetupChange[]) {
  const { running, statuses } = readBridge(home);
  const newSecrets = new Map(changes.flatMap(({ secrets = {} }) => Object.entries(secrets)));
  const isNew = ({ file }: { file: string }) =>
    newSecrets.has(file) && newSecrets.get(file) !== readText(join(home.secrets, file))?.trim();
  const secretsOf = ownSecretsByService(CHANNELS);
  return statuses.flatMap(({ name, state }) =>
    running && state !== 'stopped' && secretsOf.get(name)?.some(isNew) ? name : [],
  );
}
