import { catalogue } from '../../shared/base/catalogue.ts';
import { md } from '../../shared/markdown/write.ts';

const INIT_COMMAND = '`caraka init whatsapp`';
const RESTART_COMMAND = '`caraka ctl restart channel-whatsapp`';

export const whatsappTexts = catalogue(
  {
    notSetUp: `WhatsApp is not set up. Run ${INIT_COMMAND}.`,
    missing: (names: string) => `The Cloud API still needs ${names}. Run ${INIT_COMMAND}.`,
    cannotListen: (address: string, code: string) =>
      `The webhook cannot listen on ${address} (${code}). Stop what uses that port, or change whatsapp.webhook in the config.`,
    exposed: (host: string, port: number) =>
      `The webhook listens on ${host}, port ${port}, in plain HTTP that other machines can reach. Keep HTTPS in front of it, or remove whatsapp.webhook.exposeOn.`,
    unreachable: (reason: string) =>
      `The Cloud API cannot be reached (${reason}). Check the network and the proxy. Caraka keeps trying.`,
    /** The label of the button that opens a list. WhatsApp allows at most 20 characters. */
    choose: 'Choose',
    moreOptions: (from: number, to: number, of: number) =>
      from === to ? `Option ${to} of ${of}:` : `Options ${from} to ${to} of ${of}:`,
    unknownQuote: '(an earlier message, whose text WhatsApp did not pass on)',
    fileTypeRefused: (name: string) =>
      md`WhatsApp does not take files like ${name}. It takes text, PDF and Office files, and photos of up to 5 MB. Open it on the computer.`,

    riskNotAcknowledged:
      'Baileys is unofficial, and WhatsApp may ban the number. Read docs/whatsapp-risk.md, then set whatsapp.acknowledgeRisk: true, or use provider: cloud-api.',
    separateNumber: 'unofficial link that risks a ban: use a separate number',
    notLinked: `No WhatsApp number is linked. Run ${INIT_COMMAND}.`,
    notInstalled: (pinned: string) => `${pinned} is not installed. Run ${INIT_COMMAND}.`,
    disconnected: (code?: number) => `The connection to WhatsApp closed${code ? ` (${code})` : ''}.`,
    offline: 'WhatsApp cannot be reached. Check the network and the proxy. Caraka keeps trying.',
    restricted:
      'WhatsApp refused a message with error 463, so the number may be restricted. Check WhatsApp on its phone.',

    stopped: {
      token: (reason: string) =>
        `WhatsApp has stopped: Meta does not accept the access token. ${reason}. Run ${INIT_COMMAND} with a new token, then ${RESTART_COMMAND}.`,
      permission: (reason: string) =>
        `WhatsApp has stopped: the access token lacks a permission. ${reason}. Run ${INIT_COMMAND} with a token that has \`whatsapp_business_messaging\`, then ${RESTART_COMMAND}.`,
      blocked: (reason: string) =>
        `WhatsApp has stopped: Meta has blocked the account. ${reason}. Put that right in WhatsApp Manager, then run ${RESTART_COMMAND}.`,
      number: (reason: string) =>
        `WhatsApp has stopped: Meta does not know whatsapp.phoneNumberId. ${reason}. Run ${INIT_COMMAND}, then ${RESTART_COMMAND}.`,
      loggedOut: `WhatsApp has logged Caraka out. To link it again, run ${INIT_COMMAND} on the computer, then ${RESTART_COMMAND}.`,
      banned: `WhatsApp refuses this number, which usually means a ban. Check WhatsApp on its phone. If it works there, run ${RESTART_COMMAND}.`,
      replaced: `Another program has taken over Caraka's WhatsApp link. Stop it, then run ${RESTART_COMMAND}.`,
      exhausted: `WhatsApp could not be reached in six tries: it closed each connection, so Caraka has stopped trying. Check WhatsApp on its phone, then run ${RESTART_COMMAND}.`,
    },
  },
  {
    notSetUp: `WhatsApp belum disiapkan. Jalankan ${INIT_COMMAND}.`,
    missing: (names) => `Cloud API masih memerlukan ${names}. Jalankan ${INIT_COMMAND}.`,
    cannotListen: (address, code) =>
      `Webhook tidak bisa dibuka di ${address} (${code}). Hentikan program yang memakai port itu, atau ubah whatsapp.webhook di konfigurasi.`,
    exposed: (host, port) =>
      `Webhook terbuka di ${host}, port ${port}, dengan HTTP biasa yang bisa dijangkau mesin lain. Pasang HTTPS di depannya, atau hapus whatsapp.webhook.exposeOn.`,
    unreachable: (reason) =>
      `Cloud API tidak terjangkau (${reason}). Periksa jaringan dan proxy. Caraka terus mencoba.`,
    choose: 'Pilih',
    moreOptions: (from, to, of) =>
      from === to ? `Pilihan ${to} dari ${of}:` : `Pilihan ${from} sampai ${to} dari ${of}:`,
    unknownQuote: '(pesan sebelumnya, yang teksnya tidak diteruskan WhatsApp)',
    fileTypeRefused: (name) =>
      md`WhatsApp tidak menerima berkas seperti ${name}. Yang diterima: teks, PDF, berkas Office, dan foto hingga 5 MB. Buka berkasnya di komputer.`,

    riskNotAcknowledged:
      'Baileys tidak resmi, dan WhatsApp bisa memblokir nomornya. Baca docs/id/whatsapp-risk.md, lalu setel whatsapp.acknowledgeRisk: true, atau pakai provider: cloud-api.',
    separateNumber: 'tautan tidak resmi yang berisiko diblokir: pakai nomor terpisah',
    notLinked: `Belum ada nomor WhatsApp yang tertaut. Jalankan ${INIT_COMMAND}.`,
    notInstalled: (pinned) => `${pinned} belum terpasang. Jalankan ${INIT_COMMAND}.`,
    disconnected: (code) => `Koneksi ke WhatsApp terputus${code ? ` (${code})` : ''}.`,
    offline: 'WhatsApp tidak terjangkau. Periksa jaringan dan proxy. Caraka terus mencoba.',
    restricted:
      'WhatsApp menolak pesan dengan galat 463, jadi nomornya mungkin dibatasi. Periksa WhatsApp di ponselnya.',

    stopped: {
      token: (reason) =>
        `WhatsApp berhenti: Meta tidak menerima token aksesnya. ${reason}. Jalankan ${INIT_COMMAND} dengan token baru, lalu ${RESTART_COMMAND}.`,
      permission: (reason) =>
        `WhatsApp berhenti: token aksesnya kekurangan izin. ${reason}. Jalankan ${INIT_COMMAND} dengan token yang punya \`whatsapp_business_messaging\`, lalu ${RESTART_COMMAND}.`,
      blocked: (reason) =>
        `WhatsApp berhenti: Meta memblokir akunnya. ${reason}. Bereskan di WhatsApp Manager, lalu jalankan ${RESTART_COMMAND}.`,
      number: (reason) =>
        `WhatsApp berhenti: Meta tidak mengenal whatsapp.phoneNumberId. ${reason}. Jalankan ${INIT_COMMAND}, lalu ${RESTART_COMMAND}.`,
      loggedOut: `WhatsApp telah mengeluarkan Caraka. Untuk menautkannya lagi, jalankan ${INIT_COMMAND} di komputer, lalu ${RESTART_COMMAND}.`,
      banned: `WhatsApp menolak nomor ini, yang biasanya berarti diblokir. Periksa WhatsApp di ponselnya. Jika di sana berfungsi, jalankan ${RESTART_COMMAND}.`,
      replaced: `Program lain mengambil alih tautan WhatsApp milik Caraka. Hentikan program itu, lalu jalankan ${RESTART_COMMAND}.`,
      exhausted: `WhatsApp memutus koneksi dalam enam percobaan berturut-turut, jadi Caraka berhenti mencoba. Periksa WhatsApp di ponselnya, lalu jalankan ${RESTART_COMMAND}.`,
    },
  },
);
export type WhatsAppTexts = (typeof whatsappTexts)['en'];
