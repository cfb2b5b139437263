// The built `caraka audit` on a million rows: time, and peak memory beside that for a fifth as many.
import { execFileSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { findHome, prepareHome } from '../shared/home.ts';
import { buildHistory } from './history.ts';

const PEAK_PROBE = `process.on('exit', () => require('fs').writeFileSync(__filename + '.kb', '' + process.resourceUsage().maxRSS))`;

function measure(folder: string, runs: number) {
  const home = findHome(join(folder, `${runs}`));
  prepareHome(home);
  const { auditRows, head } = buildHistory(home, { runs });
  const probe = join(folder, 'peak.cjs');
  writeFileSync(probe, PEAK_PROBE);

  function caraka(words: string[], output: 'pipe' | 'ignore' = 'pipe') {
    const start = performance.now();
    // A direct child's peak would start at this process's own.
    const command = [process.execPath, '--require', probe, resolve('dist/caraka.cjs'), 'audit', ...words];
    const printed = execFileSync('/bin/sh', ['-c', '"$@"; exit', 'sh', ...command], {
      env: { CARAKA_HOME: home.root },
      stdio: ['ignore', output, 'inherit'],
    });
    const ms = Math.round(performance.now() - start);
    return { ms, megabytes: Math.round(Number(readFileSync(`${probe}.kb`, 'utf8')) / 1024), printed: `${printed}` };
  }

  const verify = caraka(['verify', '--json', '--head', `${auditRows}:${head}`]);
  if (JSON.parse(verify.printed).verified !== auditRows)
    throw new Error(`Not every row was verified: ${verify.printed}`);
  return { verify, caraka };
}

export default async function benchAudit() {
  const folder = mkdtempSync(join(tmpdir(), 'caraka-bench-'));
  try {
    const small = measure(folder, 20_000);
    const { verify, caraka } = measure(folder, 100_000);
    const exported = caraka(['export', '--format', 'csv'], 'ignore');
    return [
      { name: '`audit verify`, 1,000,000 rows', value: verify.ms, unit: 'ms' },
      { name: '`audit verify`, 1,000,000 rows, peak memory', value: verify.megabytes, unit: 'MB' },
      { name: '`audit verify`, 200,000 rows, peak memory', value: small.verify.megabytes, unit: 'MB' },
      { name: '`audit`, the last 50 of 1,000,000 rows', value: caraka([]).ms, unit: 'ms' },
      { name: '`audit --search`, one match in 1,000,000 rows', value: caraka(['--search', '{}']).ms, unit: 'ms' },
      { name: '`audit export` as CSV, 1,000,000 rows', value: exported.ms, unit: 'ms' },
      { name: '`audit export` as CSV, peak memory', value: exported.megabytes, unit: 'MB' },
    ];
  } finally {
    rmSync(folder, { recursive: true });
  }
}
