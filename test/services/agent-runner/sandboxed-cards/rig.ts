// A repository with ignored files in it, and the requests of an agent whose commands are confined there.
import { mkdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { describeRequest } from '../../../../services/agent-runner/runs/cards/request.ts';
import { placeOf } from '../../../../services/agent-runner/sandbox/sandbox.ts';
import { loadPresets } from '../../../../shared/presets/presets.ts';
import { fixture } from '../workspace.ts';

const section = loadPresets({ presets: '' }).presets.get('claude-code').acp.sandbox;

export const tool = (name, rawInput, kind = 'other') => ({ name, kind, rawInput });
export const confined = (command) => tool('Bash', { command }, 'execute');
export const leaving = (command) => tool('Bash', { command, dangerouslyDisableSandbox: true }, 'execute');

export function sandboxedShop(files = {}, prepare = (_shop) => {}) {
  const shop = fixture();
  shop.commit({
    '.gitignore': 'node_modules/\ndist/\ndata/\n*.db\n*.log\n*.pyc\n.env\nlocal.yml\n',
    'README.md': 'A shop.\n',
    'src/cart.js': 'export {};\n',
    'config/app.yml': 'a: 1\n',
    ...files,
  });
  shop.write({
    'notes.txt': 'untracked\n',
    'src/cart.pyc': 'compiled',
    'test.log': 'passed\n',
    'dist/app.js': 'built',
    'node_modules/left/index.js': 'installed',
    'node_modules/left/.git/HEAD': 'cloned',
    '.env': 'COLOUR=teal\n',
    'config/local.yml': 'pool: 5\n',
    'data/orders.csv': '1,2\n',
    'shop.db': 'rows',
  });

  prepare(shop);

  let turnStartedAt = 0;
  /** Files get their times from a coarse clock, so this waits for its next tick. */
  function startTurn() {
    const tick = () => {
      shop.write({ '../clock': '' });
      return statSync(join(shop.root, 'clock')).ctimeMs;
    };
    const before = tick();
    do turnStartedAt = tick();
    while (turnStartedAt === before);
  }

  const setup = {
    temp: join(shop.root, 'temp'),
    cacheFolder: join(shop.root, 'cache'),
    placeholders: { readOnly: ['.git/config', '.husky', 'tools/hooks'].map((name) => join(shop.path, name)) },
  };
  const sandbox = { setup, leaveField: section.leaveField, placeOf: (call) => placeOf(section, call) };
  const request = (call, context = {}) =>
    describeRequest(
      shop.service,
      { toolCallId: 'c', ...call },
      {
        workspace: shop.path,
        attachmentFolder: join(shop.root, 'inbox'),
        spec: { sandbox },
        turnStartedAt,
        ...context,
      },
    );
  startTurn();
  mkdirSync(setup.cacheFolder);
  return { ...shop, at: (name) => join(shop.path, name), request, startTurn };
}
