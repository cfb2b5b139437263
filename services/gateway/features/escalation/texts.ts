import { catalogue } from '../../../../shared/base/catalogue.ts';
import { md } from '../../../../shared/markdown/write.ts';

export const escalationTexts = catalogue(
  {
    unanswered: (channel: string) => md`📨 You have not answered this on ${channel}. You can answer it here.`,
    unreachable: (channel: string) => md`📨 This could not be delivered on ${channel}, so it comes here too.`,
    notReceived: (name: string) =>
      md`⚠️ The card has not reached ${name}. They may need to write to the bot, or to unblock it.`,
    escalated: (names: string[], canVote: boolean) =>
      canVote
        ? md`📨 No answer has come from ${names.join(' or ')}. You may decide this.`
        : md`📨 No answer has come from ${names.join(' or ')}. You cannot decide this, but you could remind them.`,
  },
  {
    unanswered: (channel) => md`📨 Anda belum menjawab ini di ${channel}. Anda bisa menjawabnya di sini.`,
    unreachable: (channel) => md`📨 Ini tidak bisa dikirim lewat ${channel}, jadi dikirim ke sini juga.`,
    notReceived: (name) =>
      md`⚠️ Kartunya belum sampai ke ${name}. Mungkin ia perlu menulis ke bot, atau membuka blokirnya.`,
    escalated: (names, canVote) =>
      canVote
        ? md`📨 Belum ada jawaban dari ${names.join(' atau ')}. Anda boleh memutuskannya.`
        : md`📨 Belum ada jawaban dari ${names.join(' atau ')}. Anda tidak bisa memutuskannya, tetapi bisa mengingatkannya.`,
  },
);
