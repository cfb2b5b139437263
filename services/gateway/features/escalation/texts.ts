import { catalogue } from '../../../../shared/base/catalogue.ts';
import { md } from '../../../../shared/markdown/write.ts';

export const escalationTexts = catalogue(
  {
    unanswered: (channel: string) => md`📨 You have not answered this on ${channel}. You can answer it here.`,
    unreachable: (channel: string) => md`📨 This could not be delivered on ${channel}, so it comes here too.`,
    escalated: (names: string[], canVote: boolean) =>
      canVote
        ? md`📨 No answer has come from ${names.join(' or ')}. You may decide this.`
        : md`📨 No answer has come from ${names.join(' or ')}. You cannot decide this, but you could remind them.`,
  },
  {
    unanswered: (channel) => md`📨 Anda belum menjawab ini di ${channel}. Anda bisa menjawabnya di sini.`,
    unreachable: (channel) => md`📨 Ini tidak bisa dikirim lewat ${channel}, jadi dikirim ke sini juga.`,
    escalated: (names, canVote) =>
      canVote
        ? md`📨 Belum ada jawaban dari ${names.join(' atau ')}. Anda boleh memutuskannya.`
        : md`📨 Belum ada jawaban dari ${names.join(' atau ')}. Anda tidak bisa memutuskannya, tetapi bisa mengingatkannya.`,
  },
);
