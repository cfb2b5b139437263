// The test's side of the one-shot agent.
import { appendFileSync, mkdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

const SCRIPT = fileURLToPath(new URL('../../../../support/fakes/cli-agent.mjs', import.meta.url));

export function oneShot(home) {
  const folder = join(home.base, 'one-shot');
  const log = join(folder, 'calls.ndjson');
  mkdirSync(folder, { recursive: true });
  appendFileSync(log, '');
  return {
    folder,
    route: (...args) => ({
      command: process.execPath,
      args: [SCRIPT, folder, '--sandbox', '{resume}', ...args],
      resume: ['--thread', '{session}'],
      output: 'jsonl',
      read: [{ session: 'thread', text: 'say', error: 'failure' }],
    }),
    calls: () =>
      readFileSync(log, 'utf8')
        .split('\n')
        .slice(0, -1)
        .map((line) => JSON.parse(line)),
  };
}
