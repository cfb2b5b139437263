// How long the assessment of a request takes: everyday commands, and commands of 100 KB in several shapes.
import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { assess } from '../services/agent-runner/assess/index.ts';
import { median } from './support/figure.ts';

const RUNS = 21;
/** As long as the templates that projects start from. */
const IGNORE_RULES =
  Array.from({ length: 50 }, (_, n) => `*.ext${n}\ncache${n}/\n/local${n}.json\n.tool${n}/*\n`).join('') +
  'deploy_key\n*.log\n';

function fill(piece: (index: number) => string) {
  let text = '';
  for (let index = 0; text.length < 100_000; index++) text += piece(index);
  return text;
}

/** Each with the risk that it must get, so that no figure comes from giving up early. */
const COMMANDS: Record<string, [risk: string, command: string]> = {
  '`npm test`': ['ordinary', 'npm test 2>&1 | tail -20'],
  '`cat` of a source file': ['read', 'cat src/part0/0.ts'],
  '`cat` of an ignored file': ['dangerous', 'cat deploy_key'],
  '`>` over a log': ['ordinary', 'npm test > test.log'],
  '`grep -r` over 2,000 files': ['read', 'grep -rn cart src'],
  '`rg` over 2,000 files': ['read', 'rg -n cart'],
  '`git diff`': ['read', 'git diff'],
  'an unknown command': ['unknown', "find src -name '*.ts' | xargs wc -l"],
  '100 KB here-document': ['ordinary', `cat > big.ts <<'END'\n${fill((n) => `export const a${n} = ${n};\n`)}END`],
  '100 KB of paths': ['read', `cat ${fill((n) => `src/part0/module-${n}.ts `)}`],
  '100 KB of pipelines': ['read', fill((n) => `grep -n "word ${n}" src/part0/${n % 100}.ts | head -5\n`)],
  '100 KB of `&&`': ['ordinary', `${fill((n) => `echo "line ${n}" >> notes.txt && `)}true`],
  '100 KB of nesting': ['dangerous', `echo ${fill(() => '"$(echo ')}`],
};

export default async function benchAssess() {
  const workspace = mkdtempSync(join(tmpdir(), 'caraka-bench-'));
  try {
    for (let part = 0; part < 20; part++) {
      mkdirSync(join(workspace, `src/part${part}`), { recursive: true });
      for (let file = 0; file < 100; file++) writeFileSync(join(workspace, `src/part${part}/${file}.ts`), '');
    }
    writeFileSync(join(workspace, '.gitignore'), IGNORE_RULES);
    for (const name of ['deploy_key', 'test.log']) writeFileSync(join(workspace, name), 'text');
    for (const words of [
      ['init', '-q'],
      ['add', '.'],
    ])
      execFileSync('git', words, { cwd: workspace });
    return Object.entries(COMMANDS).map(([name, [expected, command]]) => {
      const times = Array.from({ length: RUNS }, () => {
        const start = performance.now();
        const { risk, reason } = assess({ kind: 'execute', rawInput: { command } }, { workspace, language: 'en' });
        if (risk !== expected) throw new Error(`${name} is ${risk}, not ${expected}. ${reason ?? ''}`);
        return performance.now() - start;
      });
      return { name: `Assessing ${name}`, value: median(times), unit: 'ms' };
    });
  } finally {
    rmSync(workspace, { recursive: true });
  }
}
