// Reads git objects by their ids.
import type { Git } from './git.ts';

const linesOf = (ids: string[]) => Buffer.from(ids.map((id) => `${id}\n`).join(''));

/** The size of each of these objects that the repository has. */
export async function readObjectSizes(git: Git, ids: string[]) {
  const sizes = new Map<string, number>();
  if (!ids.length) return sizes;
  const output = await git(['cat-file', '--buffer', '--batch-check=%(objectname) %(objectsize)'], {
    input: linesOf(ids),
  });
  for (const [, id = '', size] of output.toString().matchAll(/^(\w+) (\d+)$/gm)) sizes.set(id, Number(size));
  return sizes;
}

/** The content of each of these objects that the repository has. Together they must fit in one command's output. */
export async function readObjects(git: Git, ids: string[]) {
  const contents = new Map<string, Buffer>();
  if (!ids.length) return contents;
  const output = await git(['cat-file', '--buffer', '--batch=%(objectsize)'], { input: linesOf(ids) });
  let offset = 0;
  for (const id of ids) {
    const start = output.indexOf('\n', offset) + 1;
    // Git writes `ID missing` in the place of the size, and then no content.
    const size = Number(output.toString('latin1', offset, start));
    if (!Number.isNaN(size)) contents.set(id, output.subarray(start, start + size));
    offset = Number.isNaN(size) ? start : start + size + 1;
  }
  return contents;
}
