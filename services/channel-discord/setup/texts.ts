import { catalogue } from '../../../shared/base/catalogue.ts';

/** The texts of Discord's set-up, in plain text. `paired` is sent to the chat; the others go to the terminal. */
export const initDiscordTexts = catalogue(
  {
    howTo:
      'Open https://discord.com/developers/applications and make a New Application. On its Bot page, press Reset Token and copy the token. Leave the privileged intents off.',
    token: "The bot's token",
    malformed:
      "That is not a bot token, which has three parts with dots between. Copy it from the application's Bot page: the client secret and the public key are other things.",
    refused: "Discord does not know this token. Press Reset Token on the application's Bot page and copy the new one.",
    checking: 'Checking the token',
    connecting: 'Connecting to Discord',
    connected: (bot: string) => `Connected to @${bot}`,
    unreachable: (host: string, why: string, proxy?: string) =>
      `Cannot reach Discord at ${host}${proxy ? ` through ${proxy}` : ''} (${why}). Check the connection, or pass --proxy if you need one.`,
    failed: (host: string, why: string) => `${host} answered "${why}". Try again in a moment.`,
    tooManyLogins:
      'This bot has used up its logins for today. Stop any other program that uses its token, and pass your user id with --allow-from ID.',
    hasEndpoint:
      'This application has an Interactions Endpoint URL, which would get every tap and slash command in place of Caraka. Clear it under General Information, or make a new application.',
    addToServer:
      'Add the bot to a server of yours, since Discord lets you write only to a bot that shares one with you:',
    needsSender: 'Pairing is confirmed in a terminal. Run this in one, or pass your user id with --allow-from ID.',
    again: {
      question: 'Discord is already set up.',
      keep: 'Keep it as it is',
      person: 'Pair another person',
      bot: 'Use another token',
    },
    sendCode: (bot: string) => `Then send this code to @${bot} in a direct message:`,
    waiting: 'Waiting for the code in a direct message',
    paired: 'Paired. Once Caraka is started on the computer, send a task here.',
    next: (bot: string) => `Send your first task to @${bot} in a direct message on Discord.`,
  },
  {
    howTo:
      'Buka https://discord.com/developers/applications dan buat New Application. Di halaman Bot, tekan Reset Token lalu salin tokennya. Biarkan privileged intents tetap mati.',
    token: 'Token bot',
    malformed:
      'Itu bukan token bot, yang terdiri dari tiga bagian berpemisah titik. Salin dari halaman Bot aplikasinya; client secret dan public key bukan token.',
    refused: 'Discord tidak mengenali token ini. Tekan Reset Token di halaman Bot aplikasinya, lalu salin yang baru.',
    checking: 'Memeriksa token',
    connecting: 'Menghubungkan ke Discord',
    connected: (bot) => `Terhubung ke @${bot}`,
    unreachable: (host, why, proxy) =>
      `Discord di ${host} tidak bisa dihubungi${proxy ? ` lewat ${proxy}` : ''} (${why}). Periksa koneksi, atau pakai --proxy jika perlu.`,
    failed: (host, why) => `${host} menjawab "${why}". Coba lagi sebentar lagi.`,
    tooManyLogins:
      'Jatah masuk bot ini untuk hari ini sudah habis. Hentikan program lain yang memakai tokennya, dan berikan id Anda dengan --allow-from ID.',
    hasEndpoint:
      'Aplikasi ini punya Interactions Endpoint URL, sehingga semua ketukan dan perintah garis miring akan dikirim ke sana, bukan ke Caraka. Kosongkan di General Information, atau buat aplikasi baru.',
    addToServer:
      'Tambahkan bot ke server Anda, karena Discord hanya mengizinkan pesan ke bot yang satu server dengan Anda:',
    needsSender:
      'Pemasangan dikonfirmasi di terminal. Jalankan ini di terminal, atau berikan id Anda dengan --allow-from ID.',
    again: {
      question: 'Discord sudah disiapkan.',
      keep: 'Biarkan seperti ini',
      person: 'Pasangkan orang lain',
      bot: 'Pakai token lain',
    },
    sendCode: (bot) => `Lalu kirim kode ini ke @${bot} lewat pesan langsung:`,
    waiting: 'Menunggu kode lewat pesan langsung',
    paired: 'Sudah terpasang. Setelah Caraka dijalankan di komputer, kirim tugas di sini.',
    next: (bot) => `Kirim tugas pertama Anda ke @${bot} lewat pesan langsung di Discord.`,
  },
);
