// How long checkpoints and an undo take in large workspaces, beside `git status` there.
import { execFileSync } from 'node:child_process';
import { appendFileSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { Checkpoints } from '../services/agent-runner/checkpoints/checkpoints.ts';
import type { Failure } from '../services/agent-runner/checkpoints/results.ts';
import { findHome } from '../shared/base/home.ts';
import { medians, repeat, timed } from './support/figure.ts';
import { fileOf, fillRepository, LARGE_WORKSPACES, type WorkspaceSize } from './support/large-workspace.ts';

const RUNS = 5;
const EDITED_FILES = 10;
/** Long enough for new files to settle. */
const PAUSE_MS = 2500;
const WORKSPACES = [{ name: '100 files', files: 100, isTracked: true }, ...LARGE_WORKSPACES];

/** The answer of a call that must succeed, so that no figure comes from giving up early. */
async function succeeded<Answer extends { type: string }>(call: Promise<Answer | Failure>) {
  const answer = await call;
  if (/failed|collision|outdated/.test(answer.type)) throw new Error(JSON.stringify(answer));
  return answer as Answer;
}

async function* measure(base: string, size: WorkspaceSize) {
  const { name, files } = size;
  const [home, target] = [findHome(join(base, 'home')), { path: join(base, 'work') }];
  const identity = ['-c', 'user.name=Bench', '-c', 'user.email=bench@example.com', '-c', 'gc.auto=0'];
  const git = (...args: string[]) =>
    execFileSync('git', [...identity, ...args], { cwd: target.path, maxBuffer: 2 ** 26 });
  for (const folder of [home.root, target.path]) mkdirSync(folder);
  writeFileSync(join(target.path, '.gitignore'), '*.log\n');
  writeFileSync(join(target.path, 'test.log'), '');
  git('init', '-q');
  git('add', '.gitignore');
  git('commit', '-qm', 'Start');
  fillRepository(target.path, size);
  await sleep(PAUSE_MS);

  let checkpoints = new Checkpoints(home);
  try {
    yield {
      name: `First checkpoint, ${name}`,
      value: await timed(() => succeeded(checkpoints.begin(target, 'first'))),
      unit: 'ms',
    };
    await succeeded(checkpoints.end(target, 'first'));
    const samples = await repeat(RUNS, async (run) => {
      const id = `turn-${run}`;
      const status = await timed(() => git('status', '--porcelain', '--untracked-files=all'));
      const begin = await timed(() => succeeded(checkpoints.begin(target, id)));
      for (let index = 0; index < EDITED_FILES; index++)
        appendFileSync(join(target.path, fileOf((index * files) / EDITED_FILES)), '// edited\n');
      const end = await timed(() => succeeded(checkpoints.end(target, id)));
      const plan = await succeeded(checkpoints.planUndo(target, [id]));
      if (plan.type !== 'plan' || plan.files.total !== EDITED_FILES) throw new Error('the plan misses files');
      const undo = await timed(() => succeeded(checkpoints.undo(target, [id], plan.digest, `undo-${run}`)));
      return { status, begin, end, undo };
    });
    const coldSamples = await repeat(RUNS, async (run) => {
      await checkpoints.close();
      checkpoints = new Checkpoints(home);
      const cold = await timed(() => succeeded(checkpoints.begin(target, `cold-${run}`)));
      await succeeded(checkpoints.end(target, `cold-${run}`));
      return { cold };
    });
    const {
      status = 0,
      begin = 0,
      end = 0,
      undo = 0,
      cold = 0,
    } = Object.fromEntries([...medians(samples), ...medians(coldSamples)]);
    const shared = { unit: 'ms', beside: { value: status, what: '`git status -uall`' } };
    const timesStatus = (factor: number) => (files > 1000 ? status * factor : undefined);
    yield { name: `Checkpoint at a turn's start, ${name}`, value: begin, ...shared, target: timesStatus(1.5) };
    yield { name: 'The same after a pause, with a new worker', value: cold, ...shared, target: 1000 };
    yield { name: 'Checkpoint after ten edits', value: end, ...shared, target: timesStatus(1.5) };
    yield { name: 'Undo of those', value: undo, ...shared, target: timesStatus(3) };
  } finally {
    await checkpoints.close();
  }
}

export default async function* benchCheckpoints() {
  for (const workspace of WORKSPACES) {
    const base = mkdtempSync(join(tmpdir(), 'caraka-bench-'));
    try {
      yield* measure(base, workspace);
    } finally {
      rmSync(base, { recursive: true });
    }
  }
}
