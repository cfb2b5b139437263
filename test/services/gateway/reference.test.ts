import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { expect, it } from 'vitest';
import { usageOf } from '../../../services/gateway/features/intake/commands.ts';
import { COMMANDS } from '../../support/commands.ts';

const PAGE = fileURLToPath(new URL('../../../docs/commands.md', import.meta.url));

function row(command) {
  const names = [
    usageOf(command),
    ...[command.indonesian ?? [], command.aliases ?? []].flat().map((alias) => `/${alias}`),
  ];
  const cells = [
    names.map((name) => `\`${name}\``).join(', '),
    command.about.en,
    command.needs ? 'operator' : 'anyone',
  ];
  return `| ${cells.map((cell) => cell.replaceAll('|', '\\|')).join(' | ')} |\n`;
}

// `npx vitest run test/services/gateway/reference.test.ts -u` writes the table anew.
it('docs/commands.md has the table of commands', async () => {
  const table = `| Command | What it does | Who |\n|---|---|---|\n${COMMANDS.map(row).join('')}`;
  const page = readFileSync(PAGE, 'utf8').replace(/^\| Command \|.*\n(\|.*\n)*/m, () => table);
  await expect(page).toMatchFileSnapshot(PAGE);
});
