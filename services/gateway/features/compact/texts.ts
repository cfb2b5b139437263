import { catalogue } from '../../../../shared/base/catalogue.ts';

type TokenCounts = [before: number, after: number];

export const compactTexts = catalogue(
  {
    nothingToCompact: 'There is no conversation here to shorten yet.',
    cannotCompact: 'This agent cannot shorten a conversation. `/new` starts a fresh one.',
    compacted(tokens?: TokenCounts) {
      const [before, after] = (tokens ?? []).map((count) => count.toLocaleString('en'));
      return `🗜 The agent now goes on from a summary of this conversation${tokens ? `: ${after} tokens in place of ${before}` : ''}.`;
    },
  },
  {
    nothingToCompact: 'Belum ada percakapan di sini untuk diringkas.',
    cannotCompact: 'Agen ini tidak bisa meringkas percakapan. `/new` memulai yang baru.',
    compacted(tokens) {
      const [before, after] = (tokens ?? []).map((count) => count.toLocaleString('id'));
      return `🗜 Agen kini melanjutkan dari ringkasan percakapan ini${tokens ? `: ${after} token, sebelumnya ${before}` : ''}.`;
    },
  },
);
