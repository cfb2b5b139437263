import { mkdirSync, rmdirSync } from 'node:fs';
import { expect, it, onTestFinished } from 'vitest';
import { entryAt } from '../../../../services/agent-runner/checkpoints/files/snapshot.ts';
import { RuleReader } from '../../../../services/agent-runner/checkpoints/scan/rules.ts';
import { walk } from '../../../../services/agent-runner/checkpoints/scan/walk.ts';
import { encodePath, pathBytes } from '../../../../services/agent-runner/git/snapshot.ts';
import { makeHome } from '../../../support/home.ts';

it('leaves out a folder that is removed as it is being listed, instead of calling it unreadable', () => {
  const home = makeHome();
  onTestFinished(home.remove);
  const root = encodePath(home.makeWorkspace('shop', { '.gitignore': '.claude\n.husky\n' }));
  const [removed, kept] = [`${root}/.claude`, `${root}/.husky`];
  for (const folder of [removed, kept]) mkdirSync(pathBytes(folder));

  const { snapshot } = walk({
    location: { root },
    roots: [root],
    previous: new Map(),
    // The walk asks this after it has seen a folder, and before it lists it.
    includesIgnoredPath(path) {
      if (path === removed) rmdirSync(pathBytes(path));
      return true;
    },
    ruleReader: new RuleReader(),
    excludedFolder: home.root,
    maxEntries: 1000,
    ifTooLarge: 'refuse',
  });
  expect([removed, kept].map((path) => entryAt(snapshot, path)?.kind)).toEqual([undefined, 'folder']);
});
