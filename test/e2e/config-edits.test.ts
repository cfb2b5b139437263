import { mkdirSync, readFileSync, renameSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { readAppliedText } from '../../shared/config/applied.ts';
import { startBridge } from '../support/bridge.ts';

async function start(config = {}) {
  const bridge = await startBridge({ config });
  onTestFinished(bridge.close);
  const { home, until } = bridge;
  const applied = (text) => until(`${text} to be applied`, () => readAppliedText(home).includes(text));
  return { ...bridge, applied, original: readFileSync(home.config, 'utf8') };
}

it('adds a repository from the chat, keeps comments, and lists nothing outside the roots', async () => {
  const { home, owner, original, applied } = await start({ projectRoots: ['../projects'] });
  const root = join(home.root, '../projects');
  for (const name of ['Café Blog', 'team/api', 'team/api/inner', '../outside'])
    mkdirSync(join(root, name, '.git'), { recursive: true });
  symlinkSync(join(root, '../outside'), join(root, 'link'));
  writeFileSync(home.config, `# My notes\n${original}`);

  owner.say('/ws add');
  const list = await owner.card('Which repository');
  expect(list.buttons.map(({ text }) => text)).toEqual(['Café Blog', 'team/api']);
  owner.tap(list, 'Café Blog');
  owner.tap(await owner.card('as the workspace'), 'Add');
  await owner.sees('@cafe-blog');
  await applied('# My notes');
  owner.say('/ws add café');
  await owner.sees('No new repository matches');
});

it('reports a bad edit, restarts on the last good config, and follows a symlink afterwards', async () => {
  const { home, owner, original, applied, kill } = await start();
  writeFileSync(home.config, 'workspaces: [');
  await owner.sees('keeps using the last good config');
  await kill('gateway');
  const target = join(home.base, 'dotfiles.yaml');
  writeFileSync(target, original);
  rmSync(home.config);
  symlinkSync(target, home.config);
  await owner.sees('valid again');
  writeFileSync(`${target}.new`, `${original.replace(/^language:.*\n/m, '')}\nlanguage: id\n`);
  renameSync(`${target}.new`, target);
  await applied('language: id');
  owner.say('/ws add');
  await owner.sees('tidak tahu letak repositori');
});

it('holds an edit that widens rights for the operator where agents are not contained', async () => {
  const { home, owner, original, applied } = await start({ containment: false });
  writeFileSync(home.config, `${original}\nvoice: { command: [transcribe] }\n`);
  const card = await owner.card('voice');
  expect(readAppliedText(home)).not.toContain('transcribe');
  owner.tap(card, 'Apply');
  await applied('transcribe');
});
