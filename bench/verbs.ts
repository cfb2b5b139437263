// Each verb of the `caraka` command that ends by itself, while a bridge runs.
import { join } from 'node:path';
import { launch } from '../test/cli/fixture.ts';
import { bundle } from '../test/support/services.ts';
import { startBridge, TENFOLD, USUAL } from './support/bridge.ts';
import { above, median, repeat, timed } from './support/figure.ts';
import { bareNode } from './support/floors.ts';
import { telegram } from './support/platforms.ts';

const SAMPLES = 3;
const MARGINS_MS: Record<string, number> = { '--version': 60, status: 60 };

/** These read neither the config nor the database. */
const SIZELESS = ['--version', '--help', 'init --help', 'completion bash', 'schema config'];
const SIZED = [
  'status',
  'ctl logs',
  'workspace list',
  'service --print systemd',
  'lock',
  'audit',
  'audit head',
  'audit verify',
  'backup --force FILE',
  'uninstall --dry-run',
  'doctor',
];

export default async function* benchVerbs() {
  for (const size of [USUAL, TENFOLD]) {
    await using bridge = await startBridge([await telegram()], { size });
    const floor = await bareNode();
    for (const verb of size === USUAL ? [...SIZELESS, ...SIZED] : SIZED) {
      const words = verb.split(' ').map((word) => (word === 'FILE' ? join(bridge.home.base, 'backup') : word));
      async function run() {
        const { code, stdout, stderr } = await launch([bundle('caraka'), ...words], bridge.env).done;
        if (code) throw new Error(`caraka ${verb} failed.\n${stdout}${stderr}`);
      }
      const ms = median(await repeat(verb === 'doctor' ? 1 : SAMPLES, () => timed(run)));
      yield above(`\`caraka ${verb}\`, ${size.name}`, ms, floor, MARGINS_MS[verb]);
    }
  }
}
