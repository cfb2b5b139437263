import { catalogue } from '../../../../shared/base/catalogue.ts';
import { code, md } from '../../../../shared/markdown/write.ts';

export const addressingTexts = catalogue(
  {
    whichWorkspace: 'Which workspace is this for? Next time you can begin with `@name`.',
    workspacePicked: (workspace: string) => md`📁 New tasks here go to **${workspace}**.`,
    unknownName: {
      mistyped: (word: string) => md`There is no workspace ${code(word)} here. Where should this go?`,
      notLoaded: (word: string) =>
        md`${code(word)} is in the config, but Caraka has not been restarted since it was added. Restart Caraka and try again, or pick another workspace.`,
      configUnreadable: (word: string) =>
        md`Caraka knows no workspace ${code(word)}, and the config has an error that \`caraka doctor\` can show. Where should this go?`,
    },
    tryAgainButton: 'Try again',
    asTextButton: (word: string) => `Keep @${word} as text`,
    cancelButton: 'Cancel',
    sentAgain: '▶️ Trying again.',
    sentAsText: '▶️ Sent as you wrote it.',
    notSent: 'Cancelled. Nothing was run.',
    pickedElsewhere: (picked: string, here: string) =>
      md`📁 New sessions go to **${picked}**. This topic stays with **${here}**.`,
    noSuchWorkspace: (name: string) => md`There is no workspace ${code(name)}. \`/ws\` lists them.`,
  },
  {
    whichWorkspace: 'Untuk workspace yang mana? Lain kali Anda bisa mengawali dengan `@nama`.',
    workspacePicked: (workspace) => md`📁 Tugas baru di sini masuk ke **${workspace}**.`,
    unknownName: {
      mistyped: (word) => md`Tidak ada workspace ${code(word)} di sini. Ini untuk yang mana?`,
      notLoaded: (word) =>
        md`${code(word)} ada di config, tetapi Caraka belum dimulai ulang sejak ditambahkan. Mulai ulang Caraka lalu coba lagi, atau pilih workspace lain.`,
      configUnreadable: (word) =>
        md`Caraka tidak mengenal workspace ${code(word)}, dan config berisi kesalahan yang bisa ditunjukkan \`caraka doctor\`. Ini untuk yang mana?`,
    },
    tryAgainButton: 'Coba lagi',
    asTextButton: (word) => `Biarkan @${word} sebagai teks`,
    cancelButton: 'Batal',
    sentAgain: '▶️ Mencoba lagi.',
    sentAsText: '▶️ Dikirim seperti yang Anda tulis.',
    notSent: 'Dibatalkan. Tidak ada yang dijalankan.',
    pickedElsewhere: (picked, here) => md`📁 Sesi baru masuk ke **${picked}**. Topik ini tetap di **${here}**.`,
    noSuchWorkspace: (name) => md`Tidak ada workspace ${code(name)}. Lihat daftarnya dengan \`/ws\`.`,
  },
);
