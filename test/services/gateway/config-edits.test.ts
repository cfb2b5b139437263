import { readFileSync, renameSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it, vi } from 'vitest';
import { parse, stringify } from 'yaml';
import { allGrants } from '../../../services/gateway/features/approvals/grants/store.ts';
import { considerEdit } from '../../../services/gateway/features/config/edits.ts';
import { prepareHome } from '../../../shared/base/home.ts';
import { readAppliedText } from '../../../shared/config/applied.ts';
import { writeStatus } from '../../../shared/runtime/status.ts';
import { COLLEAGUE, OPERATOR, startInProcess } from '../../support/in-process.ts';

function start() {
  const gateway = startInProcess({ workspaces: ['shop', 'blog'] });
  const { gw } = gateway;
  prepareHome(gw.home);
  function edit(change) {
    const config = parse(readFileSync(gw.home.config, 'utf8'));
    change(config);
    writeFileSync(gw.home.config, stringify(config));
    considerEdit(gw);
    gateway.write('/help');
  }
  const states = () =>
    gateway.database.prepare('SELECT coalesce(stopping, state) FROM runs ORDER BY seq').pluck().all();
  return { ...gateway, edit, states };
}

it('cancels only the tasks of a removed workspace or person', () => {
  const { write, edit, states, errors } = start();
  write('@shop One');
  write('@shop Two', { from: COLLEAGUE });
  write('@blog Three');
  write('@blog Four');
  edit((config) => {
    config.workspaces.pop();
    config.telegram.allowFrom = [OPERATOR];
  });
  expect(states()).toEqual(['running', 'cancelled', 'cancelled', 'cancelled']);
  expect(errors).toEqual([]);
});

it('publishes an edit only after its commit, so that a kill cannot put it in force unrecorded', () => {
  const { gw, database, edit } = start();
  const publishedAtCommit = [];
  const transaction = database.transaction.bind(database);
  vi.spyOn(database, 'transaction').mockImplementation((work) =>
    transaction(() => {
      const result = work();
      publishedAtCommit.push(readAppliedText(gw.home));
      return result;
    }),
  );
  edit((config) => config.workspaces.pop());
  expect(gw.config.workspaces).toHaveLength(1);
  expect(publishedAtCommit[0]).toBeUndefined();
  expect(readAppliedText(gw.home)).toBe(readFileSync(gw.home.config, 'utf8'));
});

it('does not apply an edit that changed after its card was shown', () => {
  const { gw, edit, lastCard, tap } = start();
  edit((config) => config.telegram.allowFrom.push('7'));
  const card = lastCard();
  edit((config) => config.telegram.allowFrom.push('8'));
  tap(card, 'Apply');
  expect(gw.config.channels.telegram.allowFrom).toHaveLength(2);
  tap(lastCard(), 'Apply');
  expect(gw.config.channels.telegram.allowFrom).toHaveLength(4);
});

it('lets only the operator add a workspace, in their direct chat', () => {
  const { write } = start();
  expect(write('/ws add', { from: COLLEAGUE })).toContain('Only an operator');
  expect(write('/ws add')).toContain('projectRoots');
});

it('ends a grant that is taken out of the config, and uses one that is put in', () => {
  const { gw, write, edit, lastCard, tap, errors } = start();
  const allow = (commands) => (config) => {
    config.workspaces[0].allow = { commands };
  };
  const granted = () => allGrants(gw).map(({ value }) => value);
  write('@shop One');
  edit(allow(['git fetch', 'npm test']));
  expect(granted()).toEqual([]);
  tap(lastCard(), 'Apply');
  expect(granted()).toEqual(['git fetch', 'npm test']);
  edit(allow(['npm test']));
  expect(granted()).toEqual(['npm test']);
  expect(errors).toEqual([]);
});

it('ends the tasks and the timed grant of a workspace that has moved', () => {
  const { gw, write, edit, states, lastCard, tap } = start();
  write('@shop One');
  write('/yolo @shop 30m');
  tap(lastCard(), '');
  expect(allGrants(gw)).toHaveLength(1);
  edit((config) => {
    config.workspaces[0].path = gw.home.user;
  });
  tap(lastCard(), 'Apply');
  expect([states(), allGrants(gw)]).toEqual([['cancelled'], []]);
});

it.each([
  ['folder', { path: '/no/such/folder' }, /no folder at .*such/],
  ['agent', { agent: 'claud-code' }, /claud-code.*claude-code/],
])('keeps the old config and its tasks when an edit mistypes a workspace’s %s', (_, settings, problem) => {
  const { gw, write, edit, states, ordersOf } = start();
  const before = gw.config;
  write('@shop One');
  edit((config) => Object.assign(config.workspaces[0], settings));
  expect(ordersOf('send').find(({ text }) => text.includes('last good config'))?.text).toMatch(problem);
  expect([gw.config, states()]).toEqual([before, ['running']]);
});

it('asks about an edit of a linked config even where agents are contained', () => {
  const { gw, edit, lastCard } = start();
  const { home } = gw;
  writeStatus(home, { name: 'agent-runner', containment: { state: 'on' } });
  edit((config) => config.telegram.allowFrom.push('7'));
  renameSync(home.config, join(home.user, 'dotfiles.yaml'));
  symlinkSync(join(home.user, 'dotfiles.yaml'), home.config);
  edit((config) => config.telegram.allowFrom.push('8'));
  expect(gw.config.channels.telegram.allowFrom.at(-1)).toBe('7');
  expect(lastCard().text).toContain('telegram.allowFrom');
});
