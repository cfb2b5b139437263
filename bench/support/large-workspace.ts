// The very large workspaces in which checkpoints are measured.
import { execFileSync } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';

const FILES_PER_FOLDER = 100;

export const LARGE_WORKSPACES = [
  { name: '100,000 tracked files', files: 100_000, isTracked: true },
  { name: '50,000 untracked files', files: 50_000, isTracked: false },
];
export type WorkspaceSize = (typeof LARGE_WORKSPACES)[number];

export const fileOf = (index: number) => `src/part${Math.floor(index / FILES_PER_FOLDER)}/module${index}.ts`;
const contentOf = (index: number) => `export const value = ${index};\n`;

/** Adds the files to a repository that has a commit. */
export function fillRepository(cwd: string, { files, isTracked }: WorkspaceSize) {
  const indexes = Array.from({ length: files }, (_, index) => index);
  if (!isTracked) {
    for (const index of indexes) {
      if (index % FILES_PER_FOLDER === 0) mkdirSync(dirname(join(cwd, fileOf(index))), { recursive: true });
      writeFileSync(join(cwd, fileOf(index)), contentOf(index));
    }
    return;
  }
  // `fast-import` writes one pack, as a clone has, and is many times quicker at it than `git add`.
  const header = 'commit refs/heads/filled\ncommitter Bench <bench@example.com> 0 +0000\ndata 4\nFill\nfrom HEAD^0\n';
  const additions = indexes.map(
    (index) => `M 644 inline ${fileOf(index)}\ndata ${contentOf(index).length}\n${contentOf(index)}`,
  );
  execFileSync('git', ['fast-import', '--quiet', '--depth=0'], { cwd, input: header + additions.join('') });
  execFileSync('git', ['-c', 'checkout.workers=0', 'checkout', '--quiet', 'filled'], { cwd });
}
