import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { expect, it } from 'vitest';
import { fillPlaceholders, loadPresets } from '../../../shared/presets/presets.ts';
import { realAgents } from '../../e2e/agents/table.ts';

const nobody = { presets: '/nonexistent' };
const presets = [...loadPresets(nobody).presets.values()];
const agents = presets.filter(({ id }) => id !== 'sample');
const LEVELS = { asking: 'Asks first', handshake: 'Handshake only', docs: 'Never run' };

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

// `npx vitest run bundled --update` rewrites the table.
it('the table in the docs is the one that the presets give', async () => {
  const code = (text: string) => `\`${text}\``;
  const rows = Object.entries(LEVELS).flatMap(([level, label]) =>
    agents
      .filter(({ verified }) => verified === level)
      .map(({ id, name, acp, cli }) => [
        code(id),
        name,
        [acp && 'ACP', cli && 'CLI'].filter(Boolean).join(', '),
        label,
        [acp?.package && code(acp.package), acp?.node && `Node ${acp.node}+`].filter(Boolean).join(', '),
        (acp?.overriddenBy ?? []).map(code).join(', '),
      ]),
  );
  const head = ['Preset', 'Agent', 'Routes', 'Verified', 'Tried with', 'Needs consent beside'];
  const line = (cells) => `| ${cells.join(' | ')} |\n`.replace(/ {2,}/g, ' ');
  const table = `${line(head)}|${'---|'.repeat(head.length)}\n${rows.map(line).join('')}`;
  const page = readFileSync('docs/agents.md', 'utf8').replace(/^\| Preset .*\n(\|.*\n)+/m, () => table);
  expect(page).toContain(table);
  await expect(page).toMatchFileSnapshot('../../../docs/agents.md');
});
