// Says what a grant covers, as markdown. Cards, /grants and the dashboard all use these words.

import { catalogue } from '../base/catalogue.ts';
import { withReadableToolNames } from '../base/tool-names.ts';
import { code, md } from '../markdown/write.ts';
import type { Coverage } from './grants.ts';

export const scopeTexts = catalogue(
  {
    describe: ({ scope, value, label }: Coverage): string =>
      ({
        sandbox: 'all work inside the sandbox',
        ordinary: 'ordinary work (edits, builds, tests, local git, look-ups)',
        bypass: 'everything, with no asking (bypass)',
        consent: md`${value} runs without approval`,
        code: md`running ${label ?? ''}`,
        edits: 'edits inside the workspace',
        command: md`${code(value)} commands`,
        exact: label ? md`exactly ${code(label)}` : 'exactly this command',
        host: md`connections to ${code(value)}`,
        tool: md`the tool ${code(withReadableToolNames(value))}`,
        folder: md`reading ${code(value)}`,
      })[scope],
  },
  {
    describe: ({ scope, value, label }) =>
      ({
        sandbox: 'semua pekerjaan di dalam sandbox',
        ordinary: 'pekerjaan biasa (suntingan, build, tes, git lokal, pencarian)',
        bypass: 'semuanya, tanpa bertanya (bypass)',
        consent: md`${value} berjalan tanpa persetujuan`,
        code: md`menjalankan ${label ?? ''}`,
        edits: 'suntingan di dalam workspace',
        command: md`perintah ${code(value)}`,
        exact: label ? md`persis ${code(label)}` : 'persis perintah ini',
        host: md`koneksi ke ${code(value)}`,
        tool: md`alat ${code(withReadableToolNames(value))}`,
        folder: md`membaca ${code(value)}`,
      })[scope],
  },
);
