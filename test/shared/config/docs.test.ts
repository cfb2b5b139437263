import { readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import * as z from 'zod/v4';
import { CHANNELS } from '../../../services/channels.ts';
import { findHome } from '../../../shared/base/home.ts';
import { allSecrets } from '../../../shared/secrets/secrets.ts';
import { ConfigFile, parseConfig } from '../../support/config.ts';

const page = readFileSync('docs/config.md', 'utf8').replace(/ +\|/g, ' |');

/** Each setting as `[key, default, allowed values]`, in the words of the page's tables. */
function settingsOf(schema, prefix = '') {
  return Object.entries(schema.properties).flatMap(([name, setting]) => {
    const key = prefix + name;
    if (setting.properties) return settingsOf(setting, `${key}.`);
    if (setting.items?.properties) return settingsOf(setting.items, `${key}[].`);
    const shown = typeof setting.default === 'object' ? JSON.stringify(setting.default) : setting.default;
    const otherwise = schema.required?.includes(name) ? 'required' : 'none';
    return [[key, shown === undefined ? otherwise : `\`${shown}\``, (setting.additionalProperties ?? setting).enum]];
  });
}

it('documents every setting with its default and values, and no other', () => {
  const settings = settingsOf(z.toJSONSchema(ConfigFile, { io: 'input' }));
  const rows = [...page.split('\n## Secrets')[0].matchAll(/^\| `([\w.[\]]+)` \| (.+?) \| (.+) \|$/gm)];
  expect(Object.fromEntries(rows.map(([, key, shown]) => [key, shown]))).toEqual(Object.fromEntries(settings));
  for (const [key, , values = []] of settings)
    for (const value of values) expect(rows.find((row) => row[1] === key)[3], key).toContain(`\`${value}\``);
});

it('documents every secret', () => {
  for (const { file, variable } of allSecrets(CHANNELS)) expect(page).toContain(`| \`${file}\` | \`${variable}\` |`);
});

it('shows only examples that load', () => {
  const examples = [...page.matchAll(/^```yaml\n(.*?)^```/gms)];
  expect(examples.length).toBeGreaterThan(1);
  for (const [, text] of examples) expect(parseConfig(findHome(), text).workspaces).not.toHaveLength(0);
});
