import { createRequire } from 'node:module';
import { join } from 'node:path';
import { packageRoot } from '../shared/base/home.ts';
import { printError } from '../shared/cli-kit/output.ts';
import type { Verb } from '../shared/cli-kit/verb.ts';
import { mcpTexts } from './mcp/texts.ts';

export const defineVerb: Verb = (command, { language }) =>
  command
    .addHelpText('after', `\n${mcpTexts[language].setUp}`)
    .examples('caraka mcp')
    .action(() => {
      if (process.stdin.isTTY) return printError(mcpTexts[language].setUp);
      // The server is a separate bundle, so that no other command loads the MCP SDK. It exits the process itself.
      const serverBundlePath = join(packageRoot(), 'dist', 'mcp.cjs');
      createRequire(serverBundlePath)(serverBundlePath);
      return new Promise(() => {});
    });
