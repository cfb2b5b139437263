import { catalogue } from '../../../../shared/base/catalogue.ts';
import { code, md } from '../../../../shared/markdown/write.ts';

export const addressingTexts = catalogue(
  {
    whichWorkspace: 'Which workspace is this for? Next time, begin the task with its name, as in `@name`.',
    noWorkspaceYet:
      'There is no workspace here yet, so nothing can run. On the computer, `caraka machine add NAME` joins a machine that has one, and `caraka workspace add` adds a folder.',
    workspacePicked: (workspace: string) => md`📁 New tasks here go to **${workspace}**.`,
    unknownName: (word: string) => md`There is no workspace ${code(word)} here. Where should this go?`,
    asTextButton: (word: string) => `Keep @${word} as text`,
    cancelButton: 'Cancel',
    sentTo: (slug: string) => md`Sent to **${slug}**.`,
    sentAsText: '▶️ Sent as you wrote it.',
    notSent: 'Cancelled. Nothing was run.',
    pickedElsewhere: (picked: string, here: string) =>
      md`📁 New sessions go to **${picked}**. This topic stays with **${here}**.`,
    noSuchWorkspace: (name: string) => md`There is no workspace ${code(name)}. \`/ws\` lists them.`,
  },
  {
    whichWorkspace: 'Untuk workspace yang mana? Lain kali, awali tugas dengan namanya, misalnya `@nama`.',
    noWorkspaceYet:
      'Belum ada workspace di sini, jadi belum ada yang bisa dijalankan. Di komputer, `caraka machine add NAMA` menggabungkan mesin yang punya workspace, dan `caraka workspace add` menambah folder.',
    workspacePicked: (workspace) => md`📁 Tugas baru di sini masuk ke **${workspace}**.`,
    unknownName: (word) => md`Tidak ada workspace ${code(word)} di sini. Ini untuk yang mana?`,
    asTextButton: (word) => `Biarkan @${word} sebagai teks`,
    cancelButton: 'Batal',
    sentTo: (slug) => md`Dikirim ke **${slug}**.`,
    sentAsText: '▶️ Dikirim seperti yang Anda tulis.',
    notSent: 'Dibatalkan. Tidak ada yang dijalankan.',
    pickedElsewhere: (picked, here) => md`📁 Sesi baru masuk ke **${picked}**. Topik ini tetap di **${here}**.`,
    noSuchWorkspace: (name) => md`Tidak ada workspace ${code(name)}. Lihat daftarnya dengan \`/ws\`.`,
  },
);
