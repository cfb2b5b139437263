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
      `In @${slug}, some hooks never run (${events}). Caraka runs only command hooks for PreToolUse and PostToolUse.`,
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
      `Di @${slug}, sebagian hook tidak pernah berjalan (${events}). Caraka hanya menjalankan hook perintah untuk PreToolUse dan PostToolUse.`,
    settingsOff: (slug, name, files) =>
      `Di @${slug}, ${name} tidak memuat pengaturan repositori (${files}). Jika Anda memercayainya, atur projectSettings: true.`,
  },
);
