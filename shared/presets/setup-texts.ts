// The plain texts that say which parts of the user's setup are off.
import { catalogue } from '../base/catalogue.ts';
import type { CodeCounts } from './setup.ts';

const counted = (conjunction: string, parts: [count: number, name: string][], plural = '') =>
  parts
    .flatMap(([count, name]) => (count ? `${count} ${name}${count > 1 ? plural : ''}` : []))
    .join(', ')
    .replace(/, (?=[^,]*$)/, ` ${conjunction} `);

export const setupTexts = catalogue(
  {
    summary: ({ hooks, servers, helpers }: CodeCounts) =>
      counted(
        'and',
        [
          [hooks, 'hook'],
          [servers, 'MCP server'],
          [helpers, 'helper command'],
        ],
        's',
      ),
    needsGrant: (slug: string, summary: string) =>
      `In @${slug}, ${summary} will run only after you tap Turn on in the chat. The first task there brings the offer, and /hooks repeats it.`,
    skippedHooks: (slug: string, events: string) =>
      `In @${slug}, some hooks never run (${events}). Caraka runs only command hooks for UserPromptSubmit, PreToolUse and PostToolUse.`,
    bypassedHooks: (slug: string, events: string) =>
      `In @${slug}, tool hooks (${events}) do not run for the calls that bypass mode lets through, or after a fallback to the CLI route.`,
    hooksOffOnCli: (slug: string, events: string) =>
      `In @${slug}, no hook runs (${events}), because the agent takes the CLI route. Hooks need the ACP route.`,
    settingsOff: (slug: string, name: string, files: string) =>
      `In @${slug}, ${name} does not load the repository's settings (${files}). If you trust it, set projectSettings: true.`,
  },
  {
    summary: ({ hooks, servers, helpers }) =>
      counted('dan', [
        [hooks, 'hook'],
        [servers, 'server MCP'],
        [helpers, 'perintah pembantu'],
      ]),
    needsGrant: (slug, summary) =>
      `Di @${slug}, ${summary} baru berjalan setelah Anda menyalakannya di chat. Tawarannya muncul pada tugas pertama di sana, dan /hooks mengulanginya.`,
    skippedHooks: (slug, events) =>
      `Di @${slug}, sebagian hook tidak pernah berjalan (${events}). Caraka hanya menjalankan hook perintah untuk UserPromptSubmit, PreToolUse, dan PostToolUse.`,
    bypassedHooks: (slug, events) =>
      `Di @${slug}, hook alat (${events}) tidak berjalan untuk panggilan yang diloloskan mode bypass, atau setelah beralih ke jalur CLI.`,
    hooksOffOnCli: (slug, events) =>
      `Di @${slug}, tidak ada hook yang berjalan (${events}), karena agen memakai jalur CLI. Hook memerlukan jalur ACP.`,
    settingsOff: (slug, name, files) =>
      `Di @${slug}, ${name} tidak memuat pengaturan repositori (${files}). Jika Anda memercayainya, atur projectSettings: true.`,
  },
);
