// The built `caraka audit` on a million rows: time, and peak memory beside that for a tenth as many.
import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { makeHome } from '../test/support/home.ts';
import { bundle } from '../test/support/services.ts';
import { MILLION, type Size, TENFOLD } from './support/bridge.ts';
import { above } from './support/figure.ts';
import { bareNode } from './support/floors.ts';
import { copyHistory } from './support/past.ts';

const VERIFY_MS = 10_000;
const PEAK_PROBE = `process.on('exit', () => require('fs').writeFileSync(__filename + '.kb', '' + process.resourceUsage().maxRSS))`;

function measure({ runs }: Size) {
  const home = makeHome();
  const probe = join(home.base, 'peak.cjs');

  function caraka(words: string[], output: 'pipe' | 'ignore' = 'pipe') {
    const start = performance.now();
    // A direct child's peak would start at this process's own.
    const command = [process.execPath, '--require', probe, bundle('caraka'), 'audit', ...words];
    const printed = execFileSync('/bin/sh', ['-c', '"$@"; exit', 'sh', ...command], {
      env: home.env,
      stdio: ['ignore', output, 'inherit'],
    });
    const ms = performance.now() - start;
    return { ms, peak: Number(readFileSync(`${probe}.kb`, 'utf8')) / 1024, printed: `${printed}` };
  }

  try {
    writeFileSync(probe, PEAK_PROBE);
    const { auditRows, head } = copyHistory(home, runs);
    const verify = caraka(['verify', '--json', '--head', `${auditRows}:${head}`]);
    if (JSON.parse(verify.printed).verified !== auditRows)
      throw new Error(`Not every row was verified: ${verify.printed}`);
    return {
      verify,
      list: caraka(['list']),
      'list --search': caraka(['--search', '{}']),
      export: caraka(['export', '--format', 'csv'], 'ignore'),
    };
  } finally {
    home.remove();
  }
}

export default async function* benchAudit() {
  const [tenth, whole, floor] = [measure(TENFOLD), measure(MILLION), await bareNode()];
  for (const [verb, { ms }] of Object.entries(whole))
    yield {
      ...above(`\`caraka audit ${verb}\`, a million rows`, ms, floor),
      target: verb === 'verify' ? VERIFY_MS : undefined,
    };
  for (const verb of ['verify', 'export'] as const) {
    const beside = { value: tenth[verb].peak, what: 'a tenth of the rows' };
    yield {
      name: `\`caraka audit ${verb}\`, peak memory`,
      value: whole[verb].peak,
      unit: 'MiB',
      beside,
      target: beside.value * 1.5,
    };
  }
}
