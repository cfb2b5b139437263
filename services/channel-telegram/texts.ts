import { catalogue } from '../../shared/base/catalogue.ts';
import { code, md } from '../../shared/markdown/write.ts';

export const telegramTexts = catalogue(
  {
    notSetUp: 'Telegram has no bot token or no section in the config. Run "caraka init".',
    'bad-token': 'Telegram does not accept the bot token. Copy it again from @BotFather and run "caraka init".',
    'second-poller':
      'Another program is taking this Telegram bot’s messages (409). Stop the other Caraka or program that uses its token, or revoke the token in @BotFather.',
    webhook:
      'This Telegram bot has a webhook, so its messages go elsewhere (409). Give Caraka a bot of its own, or remove the webhook with the Bot API’s deleteWebhook.',
    unreachable: (reason: string) =>
      `Telegram cannot be reached (${reason}). Still trying; check the network and any proxy.`,
    hearsAll: (bot: string) =>
      md`Telegram shows me every message here. I act only on commands, replies to me and messages that mention ${code(`@${bot}`)}.`,
    hearsSome: (bot: string) =>
      md`Privacy mode is on: I get replies to my messages and commands such as ${code(`/new@${bot}`)}. Other messages, even mentions, may not reach me.`,
    topicsWork: 'Each session gets a topic of its own.',
    topicsNotAllowed: 'I cannot open topics here, so a session stays in the topic where it began.',
    noTopics: 'Topics are off, so sessions share this chat, each under a header.',
  },
  {
    notSetUp: 'Telegram belum punya token bot atau bagian di konfigurasi. Jalankan "caraka init".',
    'bad-token': 'Telegram menolak token bot. Salin lagi dari @BotFather, lalu jalankan "caraka init".',
    'second-poller':
      'Ada program lain yang mengambil pesan bot Telegram ini (409). Hentikan Caraka atau program lain yang memakai tokennya, atau cabut tokennya di @BotFather.',
    webhook:
      'Bot Telegram ini punya webhook, jadi pesannya dikirim ke tempat lain (409). Beri Caraka bot tersendiri, atau hapus webhook itu dengan deleteWebhook dari Bot API.',
    unreachable: (reason) => `Telegram tidak bisa dihubungi (${reason}). Masih dicoba; periksa jaringan dan proxy.`,
    hearsAll: (bot) =>
      md`Telegram meneruskan semua pesan di sini kepada saya. Saya hanya menanggapi perintah, balasan untuk saya, dan pesan yang menyebut ${code(`@${bot}`)}.`,
    hearsSome: (bot) =>
      md`Mode privasi aktif: saya menerima balasan atas pesan saya dan perintah seperti ${code(`/new@${bot}`)}. Pesan lain, termasuk yang menyebut saya, mungkin tidak sampai.`,
    topicsWork: 'Setiap sesi mendapat topiknya sendiri.',
    topicsNotAllowed: 'Saya tidak bisa membuka topik di sini, jadi sesi tetap berada di topik tempatnya dimulai.',
    noTopics: 'Topik tidak aktif, jadi semua sesi berbagi chat ini, masing-masing dengan judulnya.',
  },
);
