import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { expect, it } from 'vitest';
import { fillPlaceholders, loadPresets } from '../../../shared/presets/presets.ts';
import { realAgents } from '../../e2e/agents/table.ts';

const nobody = { presets: '/nonexistent' };
const presets = [...loadPresets(nobody).presets.values()];
const agents = presets.filter(({ id }) => id !== 'sample');

it('there are at least 25 agents, each in the file of its id, with the files that it names', () => {
  expect(agents.length).toBeGreaterThanOrEqual(25);
  const files = readdirSync('presets/agents').filter((name) => name.endsWith('.yaml'));
  expect(presets.map(({ id }) => `${id}.yaml`)).toEqual(files.sort());
  const named = JSON.stringify(agents).match(/\{caraka\}[^"]+/g);
  expect(named.filter((path) => !existsSync(fillPlaceholders(path)))).toEqual([]);
});

it("no agent's name appears in services/", () => {
  // These ids are also ordinary words in code, so they count only when capitalised as a name.
  const common = ['cursor', 'amp', 'pi'];
  const names = agents.flatMap(({ id, name }) => (common.includes(id) ? [] : [id, id.split('-')[0], name]));
  const written = agents.filter(({ id }) => common.includes(id)).map(({ name }) => name);
  const patterns = [new RegExp(`(?<![a-z])(${names.join('|')})`, 'i'), new RegExp(`\\b(${written.join('|')})\\b`)];
  const found = readdirSync('services', { recursive: true })
    .map((file) => `services/${file}`)
    .filter((path) => statSync(path).isFile())
    .flatMap((path) =>
      patterns.flatMap((name) => name.exec(readFileSync(path, 'utf8'))?.[0].concat(` in ${path}`) ?? []),
    );
  expect(found).toEqual([]);
});

it('only the presets that are needed are read, unless one is unknown', () => {
  expect([...loadPresets(nobody, 'en', ['codex']).presets.keys()]).toEqual(['codex']);
  expect(loadPresets(nobody, 'en', ['codex', '../typo']).presets.size).toBe(presets.length);
});

it('a preset says that it asks only if the real agent is tested for it', () => {
  const tested = ['claude-code', ...realAgents().map(({ id }) => id)];
  for (const { id, verified, acp } of agents) {
    expect([id, verified === 'asking', acp?.asksPermission ?? false]).toEqual([
      id,
      tested.includes(id),
      tested.includes(id),
    ]);
    expect([id, acp?.package !== undefined]).toEqual([id, verified !== 'docs']);
  }
});
