import { catalogue } from '../../shared/base/catalogue.ts';

const CLIENT_CONFIG_EXAMPLE = '  { "mcpServers": { "caraka": { "command": "caraka", "args": ["mcp"] } } }';

export const mcpTexts = catalogue(
  {
    notRunning: 'Caraka is not running, so the user cannot be reached. They can start it with `caraka start --detach`.',
    silent: "Caraka's gateway does not answer. `caraka status` shows what is wrong.",
    setUp: `Your IDE starts this command. Add it to the IDE's MCP settings:\n${CLIENT_CONFIG_EXAMPLE}`,
  },
  {
    notRunning: 'Caraka tidak berjalan, jadi pengguna tidak bisa dihubungi. Jalankan dengan `caraka start --detach`.',
    silent: 'Gateway Caraka tidak menjawab. Lihat masalahnya dengan `caraka status`.',
    setUp: `Perintah ini dijalankan oleh IDE Anda. Tambahkan ke pengaturan MCP di IDE:\n${CLIENT_CONFIG_EXAMPLE}`,
  },
);
