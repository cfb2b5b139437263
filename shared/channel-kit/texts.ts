import { catalogue } from '../base/catalogue.ts';
import { md, raw } from '../markdown/write.ts';

export const channelTexts = catalogue(
  {
    answerFile: 'answer',
    cardFile: 'request',
    foldedFile: 'details',
    restBelow: '_This is only the beginning. The whole text is in the file below._',
    restAbove: '**This is only the beginning. Read all of it in the file above before you decide.**',
    refused: (reason: string) => md`The chat app refused this: ${reason}`,
    unsupported: 'This chat app cannot do that.',
    tooLargeToFetch: (name: string, megabytes: number) =>
      md`${name} is too large: I can download at most ${megabytes} MB here. Send a smaller file, or put it in the workspace and name its path.`,
    tooLargeToSend: (name: string, megabytes?: number) =>
      md`${name} is too large to send here${raw(megabytes ? ` (the limit is ${megabytes} MB)` : '')}. Open it on the computer.`,
    fileGone: (name: string) => md`${name} waited too long to be sent and has been cleared away. Ask for it again.`,
  },
  {
    answerFile: 'jawaban',
    cardFile: 'permintaan',
    foldedFile: 'rincian',
    restBelow: '_Ini baru bagian awalnya. Teks lengkapnya ada di berkas di bawah._',
    restAbove: '**Ini baru bagian awalnya. Baca selengkapnya di berkas di atas sebelum memutuskan.**',
    refused: (reason) => md`Aplikasi chat menolaknya: ${reason}`,
    unsupported: 'Aplikasi chat ini tidak bisa melakukannya.',
    tooLargeToFetch: (name, megabytes) =>
      md`${name} terlalu besar: di sini saya hanya bisa mengunduh hingga ${megabytes} MB. Kirim berkas yang lebih kecil, atau taruh di workspace lalu sebutkan path-nya.`,
    tooLargeToSend: (name, megabytes) =>
      md`${name} terlalu besar untuk dikirim di sini${raw(megabytes ? ` (batasnya ${megabytes} MB)` : '')}. Buka berkasnya di komputer.`,
    fileGone: (name) => md`${name} terlalu lama menunggu dikirim dan sudah dibersihkan. Silakan minta lagi.`,
  },
);
