import { existsSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { Checkpoints } from '../../../../services/agent-runner/checkpoints/checkpoints.ts';
import { diffWorkspace } from '../../../../services/agent-runner/features/diff/diff.ts';
import { openRepository } from '../../../../services/agent-runner/git/git.ts';
import { fixture, sent } from '../workspace.ts';

/** A repository, and a helper for it that leaves a marker if it is ever run. */
function trapped() {
  const place = fixture();
  const [helper, marker] = [join(place.root, 'helper'), join(place.root, 'marker')];
  const script = `#!/bin/sh\ntouch '${marker}'\n`;
  const install = (path) => writeFileSync(path, script, { mode: 0o755 });
  install(helper);
  place.commit({ 'a.txt': 'one\n', '.gitattributes': '*.txt filter=a=b.c diff=x\n' });
  function ranUnder(...args) {
    try {
      place.git(...args);
    } catch {
      // The helper speaks none of git's protocols.
    }
    return existsSync(marker);
  }
  return { ...place, helper, marker, install, ranUnder };
}

async function runEveryJob({ root, path, service, write }) {
  const checkpoints = new Checkpoints(service.home);
  await checkpoints.begin({ path }, 'turn');
  write({ 'a.txt': 'two\n' });
  await checkpoints.end({ path }, 'turn');
  const counts = await checkpoints.changesOf({ path }, ['turn']);
  await checkpoints.close();
  expect(counts).toMatchObject({ files: 1, added: 1, removed: 1 });
  expect(sent(await diffWorkspace(service, path))).toContain('+two');
  const { git } = await openRepository(path);
  await git(['diff', 'HEAD']);
  await git(['worktree', 'add', '--detach', join(root, 'fork')]);
}

it.each([
  ['filter.a=b.c.clean', 'diff'],
  ['filter.a=b.c.smudge', 'checkout .'],
  ['filter.a=b.c.process', 'diff'],
  ['diff.x.textconv', 'diff'],
  ['diff.x.command', 'diff'],
  ['diff.external', 'diff'],
  ['core.fsmonitor', 'status'],
])('never runs %s', async (key, command) => {
  const place = trapped();
  place.git('config', key, place.helper);
  place.git('config', 'core.pager', place.helper);
  if (key.startsWith('filter')) place.git('config', 'filter.a=b.c.required', 'true');
  await runEveryJob(place);
  expect(existsSync(place.marker)).toBe(false);
  if (key.endsWith('smudge')) place.git('config', 'filter.a=b.c.required', 'false');
  expect(place.ranUnder(...command.split(' '))).toBe(true);
});

it('never runs a hook', async () => {
  const place = trapped();
  for (const hook of ['post-index-change', 'post-checkout', 'reference-transaction'])
    place.install(join(place.path, '.git/hooks', hook));
  await runEveryJob(place);
  expect(existsSync(place.marker)).toBe(false);
  expect(place.ranUnder('add', '-A')).toBe(true);
});

it('never runs the helpers of a submodule', async () => {
  const place = trapped();
  place.write({ 'lib/b.txt': 'one\n', 'lib/.gitattributes': '* filter=inner diff=inner\n' });
  for (const command of ['init -q', 'add -A', 'commit -qm Start']) place.git('-C', 'lib', ...command.split(' '));
  place.commit();
  for (const key of ['filter.inner.clean', 'diff.inner.textconv', 'diff.external', 'core.fsmonitor'])
    place.git('-C', 'lib', 'config', key, place.helper);
  place.install(join(place.path, 'lib/.git/hooks/post-index-change'));
  place.git('config', 'diff.submodule', 'diff');
  place.write({ 'lib/b.txt': 'two\n' });
  await runEveryJob(place);
  expect(sent(await diffWorkspace(place.service, place.path))).toContain('+++ b/lib/b.txt');
  expect(existsSync(place.marker)).toBe(false);
  expect(place.ranUnder('diff')).toBe(true);
});

it('never fetches a missing object', async () => {
  const { root, path, service, git, write, helper, marker, ranUnder } = trapped();
  const blob = git('rev-parse', 'HEAD:a.txt').trim();
  rmSync(join(path, '.git/objects', blob.slice(0, 2), blob.slice(2)));
  git('config', 'remote.origin.url', root);
  git('config', 'remote.origin.promisor', 'true');
  git('config', 'remote.origin.uploadpack', helper);
  write({ 'a.txt': 'two\n' });
  expect((await diffWorkspace(service, path)).type).toBe('failed');
  expect(existsSync(marker)).toBe(false);
  expect(ranUnder('diff')).toBe(true);
});
