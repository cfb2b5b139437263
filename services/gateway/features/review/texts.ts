import { catalogue } from '../../../../shared/base/catalogue.ts';
import { lines, md, paragraphs } from '../../../../shared/markdown/write.ts';

export const reviewTexts = catalogue(
  {
    button: 'Review',
    hint: 'Send /review to read this on the review page.',
    heading: (title?: string) => (title ? md`🔎 **Review** · ${title}` : '🔎 **Review**'),
    link: (heading: string, link: string, minutes: number) =>
      paragraphs(
        lines(heading, link),
        `This link signs you in, so keep it to yourself. It works once, for ${minutes} minutes.`,
      ),
    sentToDirectChat: 'Open the review from your direct chat with the bot.',
    signedOut: {
      off: 'The review page is turned off. To turn it on, run “caraka init review” on the computer.',
      forged: 'This sign-in is not valid. Tap Review in the chat, or send /review.',
      stale:
        'This link or button is no longer valid. Close the page, and tap Review in the chat again or send /review.',
      spent:
        'This sign-in has been used already. Tap Review in the chat again. If it was not you who used it, send /lock.',
      stranger: 'This account may not use Caraka. Ask its operator for an invitation.',
      ended: 'Your sign-in has ended. Tap Review in the chat again, or send /review.',
    },
    useLinkInstead: 'You can also open the link that the bot has sent to your direct chat.',
    lockedAll: 'Everyone is signed out of the review page.',
    lockedOwn: 'You are signed out of the review page.',
    notFound: 'This change does not exist any more, or you may not see it. If it is from a group, tap Review there.',
    otherDigest: 'This card is not the one that the page showed, so nothing was decided. Open it again.',
    noSuchOption: 'This card does not take that answer from you, so nothing was decided. Open it again.',
    forkEnded: 'This fork has ended, so its files can no longer be shown.',
    machineOffline: (machine: string) => md`**${machine}** is offline. Its files can be read when it is back.`,
    tooManyReads: 'Too many files are being read at once. Try again in a moment.',
    noComments: 'There is nothing to send. Write a comment first.',
    takesNoComments:
      'This conversation is closed, or is not one in which you can write. Send your comments as a new task in the chat.',
    slowDown: 'You have sent too many messages in the last minute. Send your comments again shortly.',
    commented: (name: string, count: number) =>
      md`💬 ${name} sent the agent ${count ? `${count} review ${count === 1 ? 'comment' : 'comments'}` : 'a review'}:`,
    moreComments: (count: number) => `- …and ${count} more`,
    taskTitle: (firstWords: string) => `Review: ${firstWords}`,
  },
  {
    button: 'Tinjau',
    hint: 'Kirim /review untuk membacanya di halaman tinjauan.',
    heading: (title) => (title ? md`🔎 **Tinjauan** · ${title}` : '🔎 **Tinjauan**'),
    link: (heading, link, minutes) =>
      paragraphs(
        lines(heading, link),
        `Tautan ini memberi akses atas nama Anda, jadi jangan dibagikan. Berlaku sekali, selama ${minutes} menit.`,
      ),
    sentToDirectChat: 'Buka tinjauannya dari chat pribadi Anda dengan bot.',
    signedOut: {
      off: 'Halaman tinjauan tidak aktif. Untuk mengaktifkannya, jalankan “caraka init review” di komputer.',
      forged: 'Akses ini tidak sah. Ketuk Tinjau di chat, atau kirim /review.',
      stale:
        'Tautan atau tombol ini tidak berlaku lagi. Tutup halaman, lalu ketuk Tinjau lagi di chat atau kirim /review.',
      spent: 'Akses ini sudah dipakai. Ketuk Tinjau lagi di chat. Jika bukan Anda yang memakainya, kirim /lock.',
      stranger: 'Akun ini tidak boleh memakai Caraka. Mintalah undangan dari operatornya.',
      ended: 'Akses Anda sudah berakhir. Ketuk Tinjau lagi di chat, atau kirim /review.',
    },
    useLinkInstead: 'Anda juga bisa membuka tautan yang dikirim bot ke chat pribadi Anda.',
    lockedAll: 'Semua orang telah dikeluarkan dari halaman tinjauan.',
    lockedOwn: 'Anda telah dikeluarkan dari halaman tinjauan.',
    notFound:
      'Perubahan ini sudah tidak ada, atau Anda tidak boleh melihatnya. Jika berasal dari grup, ketuk Tinjau di sana.',
    otherDigest: 'Kartu ini bukan yang ditampilkan halaman, jadi tidak ada yang diputuskan. Buka lagi kartunya.',
    noSuchOption: 'Kartu ini tidak menerima jawaban itu dari Anda, jadi tidak ada yang diputuskan. Buka lagi kartunya.',
    forkEnded: 'Fork ini sudah berakhir, jadi berkasnya tidak bisa ditampilkan lagi.',
    machineOffline: (machine) => md`**${machine}** sedang offline. Berkasnya bisa dibaca setelah tersambung lagi.`,
    tooManyReads: 'Terlalu banyak berkas dibaca sekaligus. Coba lagi sebentar lagi.',
    noComments: 'Tidak ada yang bisa dikirim. Tulis komentar dulu.',
    takesNoComments:
      'Percakapan ini sudah ditutup, atau Anda tidak bisa menulis di sana. Kirim komentar Anda sebagai tugas baru di chat.',
    slowDown: 'Anda mengirim terlalu banyak pesan dalam semenit terakhir. Kirim lagi komentar Anda sebentar lagi.',
    commented: (name, count) => md`💬 ${name} mengirim ${count ? `${count} komentar tinjauan` : 'tinjauan'} ke agen:`,
    moreComments: (count) => `- …dan ${count} lainnya`,
    taskTitle: (firstWords) => `Tinjauan: ${firstWords}`,
  },
);
