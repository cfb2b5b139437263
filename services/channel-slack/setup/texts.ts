import { catalogue } from '../../../shared/base/catalogue.ts';

/** The texts of Slack's set-up, in plain text. `app` and `paired` show in Slack; the others go to the terminal. */
export const initSlackTexts = catalogue(
  {
    app: {
      description: 'Gives tasks to the coding agent on your computer.',
      commandDescription: 'Send Caraka a command or a task',
      commandHint: 'help, status, or a task',
    },
    botToken: {
      howTo: (link: string) =>
        `If you have no Slack app for Caraka yet, open this link, choose your workspace and create it. Everything is filled in.\n  ${link}\nOn the app's Install App page, install it and copy the Bot User OAuth Token.`,
      question: 'The bot token (xoxb-…)',
      checking: 'Checking the bot token',
      swapped:
        'That is the app-level token (xapp-…), and this is the place for the bot token (xoxb-…). Swap them, or copy the Bot User OAuth Token from Install App.',
      malformed:
        'That is not a bot token, which begins with xoxb-. Copy the Bot User OAuth Token from Install App. A user token or the signing secret will not do.',
      refused: (why: string) =>
        `Slack does not accept this bot token (${why}). Under Install App, install the app if it was removed, and copy the token again.`,
      lacksScopes: (scopes: string) =>
        `The bot token lacks these scopes: ${scopes}. Add them under OAuth & Permissions, Bot Token Scopes. Then reinstall the app and try again.`,
    },
    appToken: {
      flag: "read Slack's app-level token from a file, or from standard input with -",
      howTo: (link: string) =>
        `Caraka also needs an app-level token. On this page, under App-Level Tokens, generate one with any name and the scope connections:write.\n  ${link}`,
      question: 'The app-level token (xapp-…)',
      checking: 'Checking the app-level token',
      swapped:
        'That is the bot token (xoxb-…), and this is the place for the app-level token (xapp-…). Copy that from Basic Information, App-Level Tokens.',
      malformed:
        'That is not an app-level token, which begins with xapp-. Copy it from Basic Information, App-Level Tokens.',
      refused: (why: string) =>
        `Slack does not accept this app-level token (${why}). Generate a new one under Basic Information, App-Level Tokens.`,
      lacksScope:
        'The app-level token lacks the scope connections:write. Generate one with that scope under Basic Information, App-Level Tokens.',
      otherApp: (appId: string, botAppId: string) =>
        `The tokens belong to different apps: the app-level token to ${appId}, and the bot token to ${botAppId}. Take the app-level token from https://api.slack.com/apps/${botAppId}/general`,
    },
    socketModeOff:
      "Socket Mode is off, so no message would arrive. Turn it on under Socket Mode in the app's settings, and try again.",
    oneStandardInput: 'Standard input can carry only one token. Give --token-file or --app-token-file a path.',
    otherSocket:
      'Another program is connected to this Slack app, and Slack would give it some of your messages and taps. Stop it, or make a separate app for each computer. A connection that just broke can count for a while too.',
    connected: (bot: string, team: string) => `Connected to @${bot} in ${team}`,
    unreachable: (host: string, why: string, proxy?: string) =>
      `Cannot reach Slack at ${host}${proxy ? ` through ${proxy}` : ''} (${why}). Check the connection, or pass --proxy if you need one.`,
    failed: (host: string, why: string) => `${host} answered "${why}". Try again in a moment.`,
    bridgeRunning: (stop: string) =>
      `Caraka is running, and pairing would take its messages. Add the sender with --allow-from ID, or first run:\n  ${stop}`,
    needsSender:
      'Pairing is confirmed in a terminal. Run this in one, or pass your member id with --allow-from ID. It is in your Slack profile, under "Copy member ID".',
    again: {
      question: 'Slack is already set up.',
      keep: 'Keep it as it is',
      person: 'Pair another person',
      bot: 'Use another app',
    },
    connecting: 'Connecting to Slack',
    sendCode: (bot: string, link: string) => `Open your direct chat with @${bot}:\n  ${link}\nSend this code there:`,
    waiting: 'Waiting for the code in a direct message',
    paired: 'Paired. Once Caraka is started on the computer, send a task here.',
    next: (bot: string, link: string) => `Send your first task to @${bot} on Slack:\n  ${link}`,
  },
  {
    app: {
      description: 'Memberi tugas kepada agen pemrograman di komputer Anda.',
      commandDescription: 'Kirim perintah atau tugas ke Caraka',
      commandHint: 'help, status, atau sebuah tugas',
    },
    botToken: {
      howTo: (link) =>
        `Jika belum punya aplikasi Slack untuk Caraka, buka tautan ini, pilih workspace Anda, lalu buat aplikasinya. Semuanya sudah terisi.\n  ${link}\nDi halaman Install App, pasang aplikasinya lalu salin Bot User OAuth Token.`,
      question: 'Token bot (xoxb-…)',
      checking: 'Memeriksa token bot',
      swapped:
        'Itu token aplikasi (xapp-…), padahal ini tempat token bot (xoxb-…). Tukar keduanya, atau salin Bot User OAuth Token dari Install App.',
      malformed:
        'Itu bukan token bot, yang diawali xoxb-. Salin Bot User OAuth Token dari Install App. Token pengguna atau signing secret tidak bisa dipakai.',
      refused: (why) =>
        `Slack menolak token bot ini (${why}). Di Install App, pasang lagi aplikasinya bila sudah dicopot, lalu salin ulang tokennya.`,
      lacksScopes: (scopes) =>
        `Token bot belum punya scope berikut: ${scopes}. Tambahkan di OAuth & Permissions, Bot Token Scopes. Lalu pasang ulang aplikasinya dan coba lagi.`,
    },
    appToken: {
      flag: 'baca token aplikasi Slack dari berkas, atau dari masukan standar dengan -',
      howTo: (link) =>
        `Caraka juga memerlukan token aplikasi. Di halaman ini, pada App-Level Tokens, buat satu dengan nama apa saja dan scope connections:write.\n  ${link}`,
      question: 'Token aplikasi (xapp-…)',
      checking: 'Memeriksa token aplikasi',
      swapped:
        'Itu token bot (xoxb-…), padahal ini tempat token aplikasi (xapp-…). Salin dari Basic Information, App-Level Tokens.',
      malformed: 'Itu bukan token aplikasi, yang diawali xapp-. Salin dari Basic Information, App-Level Tokens.',
      refused: (why) =>
        `Slack menolak token aplikasi ini (${why}). Buat yang baru di Basic Information, App-Level Tokens.`,
      lacksScope:
        'Token aplikasi belum punya scope connections:write. Buat token dengan scope itu di Basic Information, App-Level Tokens.',
      otherApp: (appId, botAppId) =>
        `Kedua token berasal dari aplikasi yang berbeda: token aplikasi dari ${appId}, dan token bot dari ${botAppId}. Ambil token aplikasi dari https://api.slack.com/apps/${botAppId}/general`,
    },
    socketModeOff:
      'Socket Mode mati, jadi tidak ada pesan yang akan tiba. Nyalakan di halaman Socket Mode pada pengaturan aplikasi, lalu coba lagi.',
    oneStandardInput:
      'Masukan standar hanya bisa membawa satu token. Isi --token-file atau --app-token-file dengan path.',
    otherSocket:
      'Program lain sedang terhubung ke aplikasi Slack ini, dan Slack akan memberikan sebagian pesan dan ketukan Anda kepadanya. Hentikan program itu, atau buat aplikasi terpisah untuk tiap komputer. Koneksi yang baru putus juga bisa ikut terhitung untuk sementara.',
    connected: (bot, team) => `Terhubung ke @${bot} di ${team}`,
    unreachable: (host, why, proxy) =>
      `Slack di ${host} tidak bisa dihubungi${proxy ? ` lewat ${proxy}` : ''} (${why}). Periksa koneksi, atau pakai --proxy jika perlu.`,
    failed: (host, why) => `${host} menjawab "${why}". Coba lagi sebentar lagi.`,
    bridgeRunning: (stop) =>
      `Caraka sedang berjalan, dan pemasangan akan mengambil pesannya. Tambahkan pengirim dengan --allow-from ID, atau jalankan dulu:\n  ${stop}`,
    needsSender:
      'Pemasangan dikonfirmasi di terminal. Jalankan ini di terminal, atau berikan id anggota Anda dengan --allow-from ID. Id itu ada di profil Slack Anda, pada "Copy member ID".',
    again: {
      question: 'Slack sudah disiapkan.',
      keep: 'Biarkan seperti ini',
      person: 'Pasangkan orang lain',
      bot: 'Pakai aplikasi lain',
    },
    connecting: 'Menghubungkan ke Slack',
    sendCode: (bot, link) => `Buka chat langsung Anda dengan @${bot}:\n  ${link}\nKirim kode ini di sana:`,
    waiting: 'Menunggu kode lewat pesan langsung',
    paired: 'Sudah terpasang. Setelah Caraka dijalankan di komputer, kirim tugas di sini.',
    next: (bot, link) => `Kirim tugas pertama Anda ke @${bot} di Slack:\n  ${link}`,
  },
);
