import { catalogue } from '../../shared/base/catalogue.ts';
import { md } from '../../shared/markdown/write.ts';

const INIT_COMMAND = '`caraka init signal`';
const LINK_AGAIN_COMMAND = '`caraka init signal --link-again`';
const RESTART_COMMAND = '`caraka ctl restart channel-signal`';

export const signalTexts = catalogue(
  {
    notSetUp: `Signal is not set up. Run ${INIT_COMMAND}.`,
    notLinked: `No Signal account is linked. Run ${INIT_COMMAND}.`,
    locked: "Another signal-cli is using Caraka's account. Stop it, and Caraka carries on by itself.",
    offline: 'Signal cannot be reached. Check the network and the proxy. Caraka keeps trying.',
    captcha: 'Signal has limited this account and asks for a captcha. Caraka sends again when the limit ends.',
    restarting: (reason: string) =>
      `signal-cli has ended (${reason}). Caraka keeps starting it. If this lasts, check the network and the proxy.`,
    notRegistered: 'That person is no longer on Signal.',
    notInGroup: "Caraka's Signal account may not write in that group. Add it again, or let it send messages there.",
    fileMissing: (name: string) => md`${name} did not arrive from Signal, or has been cleared away. Send it again.`,
    hearsInGroup:
      "In this group I read commands, a card's code, replies to me, and messages that mention me or start with `@workspace`.",
    hearsInGroupAsOwner:
      "In this group I read commands, a card's code, replies to my messages, and messages that start with `@workspace`. I write under the name of this account's owner, and a mention of them is not for me.",

    stopped: {
      missing: (program: string) =>
        `Signal has stopped: ${program} was not found. Install signal-cli and run ${INIT_COMMAND}, then ${RESTART_COMMAND}.`,
      unrunnable: (reason: string) =>
        `Signal has stopped: signal-cli cannot be run (${reason}). Set signal.program to the program itself, and not to a script that starts it. Then run ${RESTART_COMMAND}.`,
      java: (reason: string) =>
        `Signal has stopped: signal-cli found no Java that it can use (${reason}). Install the Java that it asks for, set signal.javaHome to that folder, and run ${RESTART_COMMAND}.`,
      outdated: (_reason: string) =>
        `Signal has stopped: its server no longer accepts this version of signal-cli. Update signal-cli, then run ${RESTART_COMMAND}.`,
      unlinked: (_reason: string) =>
        `Signal has unlinked Caraka. To link it again, run ${LINK_AGAIN_COMMAND} on the computer, then ${RESTART_COMMAND}.`,
    },
  },
  {
    notSetUp: `Signal belum disiapkan. Jalankan ${INIT_COMMAND}.`,
    notLinked: `Belum ada akun Signal yang tertaut. Jalankan ${INIT_COMMAND}.`,
    locked: 'Ada signal-cli lain yang memakai akun Caraka. Hentikan program itu, dan Caraka akan lanjut sendiri.',
    offline: 'Signal tidak terjangkau. Periksa jaringan dan proxy. Caraka terus mencoba.',
    captcha: 'Signal membatasi akun ini dan meminta captcha. Caraka mengirim lagi setelah batasnya berakhir.',
    restarting: (reason) =>
      `signal-cli berhenti (${reason}). Caraka terus menjalankannya lagi. Jika berlanjut, periksa jaringan dan proxy.`,
    notRegistered: 'Orang itu tidak lagi memakai Signal.',
    notInGroup:
      'Akun Signal Caraka tidak boleh menulis di grup itu. Tambahkan lagi, atau izinkan mengirim pesan di sana.',
    fileMissing: (name) => md`${name} tidak sampai dari Signal, atau sudah dibersihkan. Silakan kirim lagi.`,
    hearsInGroup:
      'Di grup ini saya membaca perintah, kode kartu, balasan untuk saya, dan pesan yang menyebut saya atau diawali `@workspace`.',
    hearsInGroupAsOwner:
      'Di grup ini saya membaca perintah, kode kartu, balasan untuk pesan saya, dan pesan yang diawali `@workspace`. Saya menulis atas nama pemilik akun ini, dan pesan yang menyebutnya bukan untuk saya.',

    stopped: {
      missing: (program) =>
        `Signal berhenti: ${program} tidak ditemukan. Pasang signal-cli dan jalankan ${INIT_COMMAND}, lalu ${RESTART_COMMAND}.`,
      unrunnable: (reason) =>
        `Signal berhenti: signal-cli tidak bisa dijalankan (${reason}). Arahkan signal.program ke programnya sendiri, bukan ke skrip yang menjalankannya. Lalu jalankan ${RESTART_COMMAND}.`,
      java: (reason) =>
        `Signal berhenti: signal-cli tidak menemukan Java yang bisa dipakainya (${reason}). Pasang Java yang dimintanya, arahkan signal.javaHome ke folder itu, lalu jalankan ${RESTART_COMMAND}.`,
      outdated: () =>
        `Signal berhenti: servernya tidak lagi menerima versi signal-cli ini. Perbarui signal-cli, lalu jalankan ${RESTART_COMMAND}.`,
      unlinked: () =>
        `Signal telah memutus tautan Caraka. Untuk menautkannya lagi, jalankan ${LINK_AGAIN_COMMAND} di komputer, lalu ${RESTART_COMMAND}.`,
    },
  },
);
export type SignalTexts = (typeof signalTexts)['en'];
