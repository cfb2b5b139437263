import { catalogue } from '../../../shared/base/catalogue.ts';

/** The texts of Telegram's set-up, in plain text. `paired` is sent to the chat; the others go to the terminal. */
export const initTelegramTexts = catalogue(
  {
    deleteWebhookFlag: "delete the Telegram bot's webhook if it has one",
    howTo: 'Open https://t.me/BotFather, send /newbot and copy the token that it gives you.',
    token: "The bot's token",
    malformed: 'That is not a bot token, which looks like 123456789:AAF… Copy the whole of it from BotFather.',
    refused: 'Telegram does not know this token. Copy it again from BotFather (/mybots, then API Token).',
    checking: 'Checking the token',
    connected: (bot: string) => `Connected to @${bot}`,
    unreachable: (host: string, proxy?: string, code?: string) =>
      `Cannot reach the Bot API at ${host}${proxy ? ` through ${proxy}` : ''}${code ? ` (${code})` : ''}. Check the connection, or pass --proxy if you need one.`,
    failed: (host: string, why: string) => `${host} answered "${why}". Try again in a moment.`,
    topicsOff: (bot: string) =>
      `Topics are off, so sessions will share one chat. For a topic each, open @${bot} in BotFather and turn on Threaded Mode.`,
    deleteWebhook: (host: string) =>
      `This bot sends its messages to ${host}. Delete that webhook? Whatever runs there will stop getting them.`,
    webhookKept: (host: string) =>
      `Caraka gets no messages while this bot has a webhook at ${host}. Use another bot, or pass --delete-webhook.`,
    webhookDeleted: 'Deleted the webhook.',
    otherPoller: "Another program is reading this bot's messages. Stop it, or make a new bot for Caraka.",
    bridgePolling: (stop: string) =>
      `Caraka is running, and pairing would take its messages. Add the sender with --allow-from ID, or first run:\n  ${stop}`,
    tasksWaiting: (start: string) =>
      `A message to the bot is still waiting, and pairing would discard it. Add the sender with --allow-from ID, or first let Caraka take it:\n  ${start}`,
    needsSender: 'Pairing is confirmed in a terminal. Run this in one, or pass your user id with --allow-from ID.',
    again: {
      question: 'Telegram is already set up.',
      keep: 'Keep it as it is',
      person: 'Pair another person',
      bot: 'Use another token',
    },
    invite: 'Scan the code or open the link, then press Start in Telegram',
    paired: 'Paired. Once Caraka is started on the computer, send a task here.',
    next: (bot: string) => `Send your first task to https://t.me/${bot}`,
    manager: {
      flag: 'make a new Telegram bot through the manager bot whose token is in this file',
      needsTerminal:
        'A new bot is confirmed in a terminal, so --manager-token-file needs one, and a path in place of -. In a script, use --token-file.',
      refused: "Telegram does not know the manager's token. Copy it again from BotFather (/mybots, then API Token).",
      cannotManage: (manager: string) =>
        `@${manager} cannot manage bots. Turn on Bot Management Mode for it in BotFather's Mini App, then run this again.`,
      hasWebhook: (manager: string) =>
        `@${manager} has a webhook, so its updates belong to another program. Make the bot with that program or with BotFather, and pass its token with --token-file.`,
      isOwnBot: (manager: string, stop: string) => `Caraka is running as @${manager}. First run:\n  ${stop}`,
      isStopped: (manager: string) => `Is the program that runs @${manager} stopped?`,
      running:
        "Set-up cannot read the manager's updates while another program does. Stop that program and run this again, or make the bot with BotFather.",
      backlog: (manager: string) =>
        `Too many updates are waiting for @${manager}, and set-up will not discard them. Let its program read them, stop it, and run this again.`,
      keepsAccess: (manager: string) =>
        `Whoever holds the token of @${manager} can always get the new bot's token, and so read and write its chats. Use only a manager of your own.`,
      invite: 'Scan the code or open the link, and keep the suggested username',
    },
  },
  {
    deleteWebhookFlag: 'hapus webhook bot Telegram bila ada',
    howTo: 'Buka https://t.me/BotFather, kirim /newbot, lalu salin token yang diberikan.',
    token: 'Token bot',
    malformed: 'Itu bukan token bot, yang bentuknya seperti 123456789:AAF… Salin seluruhnya dari BotFather.',
    refused: 'Telegram tidak mengenali token ini. Salin ulang dari BotFather (/mybots, lalu API Token).',
    checking: 'Memeriksa token',
    connected: (bot) => `Terhubung ke @${bot}`,
    unreachable: (host, proxy, code) =>
      `Bot API di ${host} tidak terjangkau${proxy ? ` lewat ${proxy}` : ''}${code ? ` (${code})` : ''}. Periksa koneksi, atau pakai --proxy bila perlu.`,
    failed: (host, why) => `${host} menjawab "${why}". Coba lagi sebentar lagi.`,
    topicsOff: (bot) =>
      `Topik tidak aktif, jadi semua sesi berbagi satu chat. Agar tiap sesi punya topik, buka @${bot} di BotFather dan aktifkan Threaded Mode.`,
    deleteWebhook: (host) =>
      `Bot ini mengirim pesannya ke ${host}. Hapus webhook itu? Program di sana tidak akan menerimanya lagi.`,
    webhookKept: (host) =>
      `Caraka tidak menerima pesan selama bot ini punya webhook di ${host}. Pakai bot lain, atau tambahkan --delete-webhook.`,
    webhookDeleted: 'Webhook dihapus.',
    otherPoller: 'Program lain sedang membaca pesan bot ini. Hentikan program itu, atau buat bot baru untuk Caraka.',
    bridgePolling: (stop) =>
      `Caraka sedang berjalan, dan pemasangan akan mengambil pesannya. Tambahkan pengirim dengan --allow-from ID, atau jalankan dulu:\n  ${stop}`,
    tasksWaiting: (start) =>
      `Masih ada pesan yang menunggu di bot, dan pemasangan akan membuangnya. Tambahkan pengirim dengan --allow-from ID, atau biarkan Caraka mengambilnya dulu:\n  ${start}`,
    needsSender:
      'Pemasangan dikonfirmasi di terminal. Jalankan di terminal, atau berikan id Anda dengan --allow-from ID.',
    again: {
      question: 'Telegram sudah disiapkan.',
      keep: 'Biarkan seperti ini',
      person: 'Pasangkan orang lain',
      bot: 'Pakai token lain',
    },
    invite: 'Pindai kode atau buka tautannya, lalu tekan Start di Telegram',
    paired: 'Sudah dipasangkan. Setelah Caraka dijalankan di komputer, kirim tugas ke sini.',
    next: (bot) => `Kirim tugas pertama Anda ke https://t.me/${bot}`,
    manager: {
      flag: 'buat bot Telegram baru lewat bot pengelola yang tokennya ada di berkas ini',
      needsTerminal:
        'Bot baru dikonfirmasi di terminal, jadi --manager-token-file memerlukan terminal, dan path sebagai ganti -. Di dalam skrip, pakai --token-file.',
      refused: 'Telegram tidak mengenali token bot pengelola. Salin ulang dari BotFather (/mybots, lalu API Token).',
      cannotManage: (manager) =>
        `@${manager} tidak bisa mengelola bot. Aktifkan Bot Management Mode untuknya di Mini App BotFather, lalu jalankan ini lagi.`,
      hasWebhook: (manager) =>
        `@${manager} punya webhook, jadi pembaruannya milik program lain. Buat bot lewat program itu atau BotFather, lalu berikan tokennya dengan --token-file.`,
      isOwnBot: (manager, stop) => `Caraka sedang berjalan sebagai @${manager}. Jalankan dulu:\n  ${stop}`,
      isStopped: (manager) => `Apakah program yang menjalankan @${manager} sudah dihentikan?`,
      running:
        'Penyiapan tidak bisa membaca pembaruan bot pengelola selama program lain membacanya. Hentikan program itu lalu jalankan ini lagi, atau buat bot lewat BotFather.',
      backlog: (manager) =>
        `Terlalu banyak pembaruan yang menunggu @${manager}, dan penyiapan tidak akan membuangnya. Biarkan programnya membaca semuanya, hentikan program itu, lalu jalankan ini lagi.`,
      keepsAccess: (manager) =>
        `Pemegang token @${manager} selalu bisa mengambil token bot baru, lalu membaca dan menulis di chat-nya. Pakai hanya bot pengelola milik Anda sendiri.`,
      invite: 'Pindai kode atau buka tautannya, dan jangan ubah username yang disarankan',
    },
  },
);
