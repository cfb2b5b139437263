// Which calls count as drafting a plan, and so get no card.
import { linkSync, mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, expect, it } from 'vitest';
import { isPlanning } from '../../services/agent-runner/runs/cards/planning.ts';
import { edit, shell } from '../support/fakes/agent.ts';
import { makeHome } from '../support/home.ts';

const home = makeHome();
afterAll(home.remove);
const folder = join(home.user, 'plans');
const at = (name) => `${folder}/${name}`;
const preset = { acp: { planning: { tool: 'Plan', folder } } };
mkdirSync(folder);

it('lets a session begin a plan, and write and revise its own draft only', () => {
  const drafts = new Set();
  expect(isPlanning(preset, drafts, { name: 'Plan', rawInput: {} })).toBe(true);
  expect(isPlanning(preset, drafts, edit(at('draft.md'), 'a'))).toBe(true);
  writeFileSync(at('draft.md'), 'a');
  expect(isPlanning(preset, drafts, edit(at('draft.md'), 'b', 'a'))).toBe(true);
  expect(isPlanning(preset, new Set(), edit(at('draft.md'), 'b', 'a'))).toBe(false);
  linkSync(at('draft.md'), join(home.user, 'twin.md'));
  expect(isPlanning(preset, drafts, edit(at('draft.md'), 'b', 'a'))).toBe(false);
});

symlinkSync(join(home.user, 'absent.md'), at('link.md'));
it.each([
  ['input to the tool', { name: 'Plan', rawInput: { command: 'touch x' } }],
  ['a path that climbs out', edit(at('../x.md'), 'a')],
  ['a folder below', edit(at('sub/x.md'), 'a')],
  ['another kind of file', edit(at('x.sh'), 'a')],
  ['instructions', edit(at('CLAUDE.md'), 'a')],
  ['a link', edit(at('link.md'), 'a')],
  ['a second file', { ...edit(at('x.md'), 'a'), locations: [{ path: at('draft.md') }] }],
  ['a command', { ...shell('touch x'), rawInput: { command: 'touch x', file_path: at('x.md') } }],
])('does not count %s', (_, call) => {
  expect(isPlanning(preset, new Set(), call)).toBe(false);
});
