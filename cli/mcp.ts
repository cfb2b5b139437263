import { createRequire } from 'node:module';
import { join } from 'node:path';
import { packageRoot } from '../shared/base/home.ts';
import { mcpTexts } from './mcp/texts.ts';
import { printError } from '../shared/cli-kit/output.ts';
import type { Verb } from '../shared/cli-kit/verb.ts';

export const define: Verb = (command, { language }) =>
  command
    .addHelpText('after', `\n${mcpTexts[language].setUp}`)
    .examples('caraka mcp')
    .action(() => {
      if (process.stdin.isTTY) return printError(mcpTexts[language].setUp);
      // A bundle of its own, so that no other verb reads the SDK. It ends the process itself.
      const server = join(packageRoot(), 'dist', 'mcp.cjs');
      createRequire(server)(server);
      return new Promise(() => {});
    });
