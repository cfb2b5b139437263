// Texts for /resume and /handoff. All are markdown.

import { catalogue } from '../../../../shared/base/catalogue.ts';
import { chatCommand, code, fence, md, paragraphs } from '../../../../shared/markdown/write.ts';

export const deskTexts = catalogue(
  {
    cannotList: (agent: string) =>
      md`${agent} cannot list its sessions. ${chatCommand('/sessions')} lists this chat's own.`,
    mayNotAsk: (agent: string) =>
      md`${agent} might act without asking here, so Caraka does not start it just to list its sessions. /sessions lists those of this chat.`,
    otherAgent: (agent: string) =>
      md`${agent} is at work in this workspace. Try again when its task and its background jobs have ended.`,
    forgotten: 'The agent no longer has that session. The next task here starts afresh.',
    recap: (agent: string, asked: string, answered: string) =>
      paragraphs(
        asked && md`**You:** ${asked}`,
        answered && md`**${agent}:** ${answered}`,
        'Write here to continue. If it is still open at the computer, quit it there first.',
      ),
    handedOff: (command: string, machine?: string) =>
      paragraphs(
        machine
          ? md`🖥 The session is released. Continue it on **${machine}**:`
          : '🖥 The session is released. Continue it at the computer:',
        fence(command, 'sh'),
        'To take it back, quit it there and write here.',
      ),
    noCommand: (agent: string, id: string) =>
      md`🖥 The session is released. To continue it at the computer, open ${agent} there and resume the session ${code(id)}.`,
  },
  {
    cannotList: (agent) =>
      md`${agent} tidak bisa menampilkan daftar sesinya. ${chatCommand('/sessions')} menampilkan sesi chat ini.`,
    mayNotAsk: (agent) =>
      md`${agent} bisa saja bertindak tanpa izin di sini, jadi Caraka tidak menjalankannya hanya untuk melihat daftar sesi. /sessions menampilkan sesi chat ini.`,
    otherAgent: (agent) =>
      md`${agent} sedang bekerja di workspace ini. Coba lagi setelah tugas dan proses latarnya berakhir.`,
    forgotten: 'Agen sudah tidak menyimpan sesi itu. Tugas berikutnya di sini dimulai dari awal.',
    recap: (agent, asked, answered) =>
      paragraphs(
        asked && md`**Anda:** ${asked}`,
        answered && md`**${agent}:** ${answered}`,
        'Tulis di sini untuk melanjutkan. Jika sesinya masih terbuka di komputer, tutup dulu di sana.',
      ),
    handedOff: (command, machine = 'komputer') =>
      paragraphs(
        md`🖥 Sesi sudah dilepas. Lanjutkan di ${machine}:`,
        fence(command, 'sh'),
        'Untuk mengambilnya kembali, tutup di sana lalu tulis di sini.',
      ),
    noCommand: (agent, id) =>
      md`🖥 Sesi sudah dilepas. Untuk melanjutkannya di komputer, buka ${agent} di sana lalu lanjutkan sesi ${code(id)}.`,
  },
);
