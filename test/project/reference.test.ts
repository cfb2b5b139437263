// `npx vitest run reference -u` writes the pages in docs/reference/ anew from the source.
import { expect, it } from 'vitest';
import { agentsPage, cliPage, commandsPage } from './reference/lists.ts';
import { configPage, presetsPage } from './reference/schemas.ts';

const PAGES = { commands: commandsPage, cli: cliPage, config: configPage, agents: agentsPage, presets: presetsPage };

it.each(Object.keys(PAGES))('docs/reference/%s.md is what the source gives', async (name) => {
  await expect(`${await PAGES[name]()}\n`).toMatchFileSnapshot(`../../docs/reference/${name}.md`);
});
