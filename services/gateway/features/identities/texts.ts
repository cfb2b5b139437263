import { catalogue } from '../../../../shared/base/catalogue.ts';
import { code, md, paragraphs } from '../../../../shared/markdown/write.ts';

export const identityTexts = catalogue(
  {
    shutOut: (wasOperatorAsked: boolean) =>
      paragraphs(
        '🔒 Your safety number has changed, as it does with a new phone. Until an operator confirms it, Caraka ignores your messages here, and any tasks that you sent from here are stopped.',
        wasOperatorAsked
          ? 'The operators have been asked. They can also run `caraka people confirm` on the computer.'
          : 'To confirm it, run `caraka people confirm` on the computer that Caraka runs on.',
      ),
    letIn: '✅ Your new safety number is confirmed. If you sent anything while you waited, send it again.',
    hasNewNumber: (name: string, channel: string) => md`**${name}** has a new safety number on ${channel}.`,
    whatItMeans:
      'A new phone can cause this, and so can someone who has taken over the account. Caraka ignores the account until you confirm.',
    howToCompare:
      'Compare this with the number that their app shows for its chat with Caraka. Ask in person or on another app, never through that account. `caraka people confirm` on the computer works too.',
    confirmButton: 'Confirm',
    declineButton: 'Decline',
    confirmed: '✅ The number is confirmed, and the account works again.',
    confirmedInTerminal: '✅ The number was confirmed on the computer.',
    declined: (account: string) =>
      md`🚫 The account stays shut out. On the computer, \`caraka people confirm\` lets it in, and ${code(`caraka people remove ${account}`)} removes its person.`,
    changedAgain: '🚫 The safety number has changed again, so this card is closed.',
    expired: '⌛ Nobody confirmed the number, so the account stays shut out. A new card comes when it next writes.',
    notAwaited: 'That number is no longer the one that waits, so nothing was confirmed. Run the command again.',
  },
  {
    shutOut: (wasOperatorAsked) =>
      paragraphs(
        '🔒 Nomor keamanan Anda berubah, seperti saat berganti ponsel. Sampai operator mengonfirmasinya, Caraka mengabaikan pesan Anda di sini, dan tugas yang Anda kirim dari sini dihentikan.',
        wasOperatorAsked
          ? 'Operator sudah diminta mengonfirmasi. Mereka juga bisa menjalankan `caraka people confirm` di komputer.'
          : 'Untuk mengonfirmasinya, jalankan `caraka people confirm` di komputer tempat Caraka berjalan.',
      ),
    letIn: '✅ Nomor keamanan baru Anda sudah dikonfirmasi. Jika Anda mengirim sesuatu selama menunggu, kirim lagi.',
    hasNewNumber: (name, channel) => md`**${name}** punya nomor keamanan baru di ${channel}.`,
    whatItMeans:
      'Penyebabnya bisa ponsel baru, bisa juga orang lain yang mengambil alih akunnya. Caraka mengabaikan akun itu sampai Anda mengonfirmasi.',
    howToCompare:
      'Bandingkan dengan nomor yang ditampilkan aplikasinya untuk chat dengan Caraka. Tanyakan langsung atau lewat aplikasi lain, jangan lewat akun itu. Bisa juga dengan `caraka people confirm` di komputer.',
    confirmButton: 'Konfirmasi',
    declineButton: 'Tolak',
    confirmed: '✅ Nomornya sudah dikonfirmasi, dan akun itu bisa dipakai lagi.',
    confirmedInTerminal: '✅ Nomornya sudah dikonfirmasi di komputer.',
    declined: (account) =>
      md`🚫 Akun itu tetap ditutup aksesnya. Di komputer, \`caraka people confirm\` membukanya, dan ${code(`caraka people remove ${account}`)} menghapus orangnya.`,
    changedAgain: '🚫 Nomor keamanannya berubah lagi, jadi kartu ini ditutup.',
    expired:
      '⌛ Tidak ada yang mengonfirmasi nomornya, jadi akun itu tetap ditutup aksesnya. Kartu baru dikirim saat akun itu menulis lagi.',
    notAwaited:
      'Nomor itu bukan lagi yang sedang menunggu, jadi tidak ada yang dikonfirmasi. Jalankan perintahnya lagi.',
  },
);
