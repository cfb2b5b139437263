import { readFileSync, writeFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { parse, stringify } from 'yaml';
import { considerEdit } from '../../../services/gateway/features/config/edits.ts';
import { prepareHome } from '../../../shared/base/home.ts';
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
  expect(write('/ws add', { from: COLLEAGUE })).toContain('Only the operator');
  expect(write('/ws add')).toContain('projectRoots');
});
