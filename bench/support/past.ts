// Each size of history is built once in a run, and copied to the homes that need it.
import { copyFileSync, cpSync } from 'node:fs';
import type { Home } from '../../shared/base/home.ts';
import { OWNER } from '../../test/support/fakes/telegram.ts';
import { makeHome } from '../../test/support/home.ts';
import { buildHistory } from '../history.ts';

const built = new Map<number, ReturnType<typeof build>>();

function build(runs: number) {
  const home = makeHome();
  process.on('exit', home.remove);
  return { home, ...buildHistory(home, { runs, owner: `${OWNER}` }) };
}

export function copyHistory(to: Home, runs: number) {
  const history = built.get(runs) ?? build(runs);
  built.set(runs, history);
  cpSync(history.home.secrets, to.secrets, { recursive: true });
  copyFileSync(history.home.database, to.database);
  return history;
}
