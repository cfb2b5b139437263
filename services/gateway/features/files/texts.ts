import { plural } from '../../../../shared/base/amounts.ts';
import { catalogue } from '../../../../shared/base/catalogue.ts';
import { code, md, paragraphs } from '../../../../shared/markdown/write.ts';

export const fileTexts = catalogue(
  {
    sendIgnored: (path: string, workspace: string, chat?: string) =>
      paragraphs(
        md`**Send ${code(path)} from ${workspace}?**`,
        'Git ignores this file, so it may hold secrets.',
        chat && md`It was asked for by ${chat}, and would go there.`,
      ),
    aGroup: (title: string) => `the group ${title}`,
    anotherChat: (id: string) => `the chat ${id}`,
    sendIgnoredButton: 'Send it',
    refuseIgnoredButton: 'Do not send',
    operatorAsked: (path: string) =>
      md`Git ignores ${code(path)}, so it may hold secrets. The operator has been asked whether to send it.`,
    noOperatorToAsk: (path: string) =>
      md`Git ignores ${code(path)}, so only an operator can send it, and this workspace has none on a chat app.`,
    notSent: (path: string) => md`${code(path)} was not sent.`,
    offersFile: (path: string) => md`📎 The agent offers ${code(path)}`,
    folder: (path: string, count: number) =>
      md`📁 ${code(path)} ${count ? `has ${plural(count, 'item')}` : 'is empty'}.`,
    matches: (name: string, count: number) => md`🔎 Found ${plural(count, 'item')} for ${code(name)}.`,
    otherEntries: 'For one of these, send /file and its name:',
    upButton: '⬆️ Up',
    sendButton: 'Send',
    sendingFile: (path: string) => md`📎 You asked for ${code(path)}`,
  },
  {
    sendIgnored: (path, workspace, chat) =>
      paragraphs(
        md`**Kirim ${code(path)} dari ${workspace}?**`,
        'Git mengabaikan berkas ini, jadi isinya mungkin rahasia.',
        chat && md`Berkas ini diminta oleh ${chat}, dan akan dikirim ke sana.`,
      ),
    aGroup: (title) => `grup ${title}`,
    anotherChat: (id) => `chat ${id}`,
    sendIgnoredButton: 'Kirim',
    refuseIgnoredButton: 'Jangan kirim',
    operatorAsked: (path) =>
      md`Git mengabaikan ${code(path)}, jadi isinya mungkin rahasia. Operator sudah ditanya apakah boleh dikirim.`,
    noOperatorToAsk: (path) =>
      md`Git mengabaikan ${code(path)}, jadi hanya operator yang bisa mengirimnya, dan workspace ini tidak punya operator di aplikasi chat.`,
    notSent: (path) => md`${code(path)} tidak dikirim.`,
    offersFile: (path) => md`📎 Agen menawarkan ${code(path)}`,
    folder: (path, count) => md`📁 ${code(path)} ${count ? `berisi ${count} item` : 'kosong'}.`,
    matches: (name, count) => md`🔎 Ditemukan ${count} item untuk ${code(name)}.`,
    otherEntries: 'Untuk salah satu dari ini, kirim /file beserta namanya:',
    upButton: '⬆️ Naik',
    sendButton: 'Kirim',
    sendingFile: (path) => md`📎 Anda meminta ${code(path)}`,
  },
);
