import { catalogue } from '../../shared/base/catalogue.ts';
import { md } from '../../shared/markdown/write.ts';

export const slackTexts = catalogue(
  {
    notSetUp: 'Slack lacks one of its two tokens, or a section in the config. Run "caraka init slack".',
    badToken:
      'Slack does not accept the bot token. Copy it from the Install App page of the app, and run "caraka init slack".',
    badAppToken:
      'Slack does not accept the app-level token. Make a new one on the Basic Information page of the app, and run "caraka init slack".',
    unreachable: (reason: string) =>
      `Slack cannot be reached (${reason}). Still trying; check the network and any proxy.`,
    otherConnections:
      'Slack counts another connection for this app, and gives each message to only one. If Caraka runs elsewhere with these tokens, stop it there or give it an app of its own. A connection left from before a sleep goes away by itself.',
    /** By the code of Slack's error. */
    advice: {
      not_in_channel: 'The bot is not in that channel. Add it under the channel’s Integrations.',
      messages_tab_disabled: 'The app’s Messages tab is off. Turn it on under App Home in the app’s settings.',
      missing_scope: 'The Slack app lacks a permission for this. `caraka doctor` on the computer names it.',
    },
    emptyFile: (name: string) => md`${name} is empty, and Slack takes no empty files.`,
    inviteFirst: (bot: string) =>
      `I am not in this conversation. Send /invite ${bot} in a channel, or write to me directly.`,
    hearsSome: 'Here I read messages that mention me, and commands such as `!status`.',
    threadsWork:
      'Each session gets a thread of its own. There I also read all that its starter writes, unless it begins by mentioning someone else.',
    noThreads: 'I open no threads here, so a session stays where it began, under a header.',
  },
  {
    notSetUp:
      'Slack belum punya salah satu dari dua tokennya, atau bagian di konfigurasi. Jalankan "caraka init slack".',
    badToken:
      'Slack menolak token bot. Salin token dari halaman Install App aplikasinya, lalu jalankan "caraka init slack".',
    badAppToken:
      'Slack menolak token aplikasi. Buat yang baru di halaman Basic Information aplikasinya, lalu jalankan "caraka init slack".',
    unreachable: (reason) => `Slack tidak bisa dihubungi (${reason}). Masih dicoba; periksa jaringan dan proxy.`,
    otherConnections:
      'Slack menghitung ada koneksi lain untuk aplikasi ini, dan memberikan setiap pesan hanya ke salah satunya. Jika Caraka berjalan di tempat lain dengan token ini, hentikan di sana atau beri aplikasi sendiri. Koneksi sisa sebelum komputer tidur akan hilang sendiri.',
    advice: {
      not_in_channel: 'Bot tidak ada di channel itu. Tambahkan lewat Integrations pada channel tersebut.',
      messages_tab_disabled: 'Tab Messages aplikasi ini mati. Nyalakan di App Home pada pengaturan aplikasi.',
      missing_scope: 'Aplikasi Slack belum punya izin untuk ini. `caraka doctor` di komputer menyebutkan izinnya.',
    },
    emptyFile: (name) => md`${name} kosong, dan Slack tidak menerima berkas kosong.`,
    inviteFirst: (bot) =>
      `Saya tidak ada di percakapan ini. Kirim /invite ${bot} di channel, atau tulis langsung kepada saya.`,
    hearsSome: 'Di sini saya membaca pesan yang menyebut saya, dan perintah seperti `!status`.',
    threadsWork:
      'Setiap sesi mendapat thread-nya sendiri. Di sana saya juga membaca semua pesan dari yang memulainya, kecuali yang diawali dengan menyebut orang lain.',
    noThreads: 'Saya tidak membuka thread di sini, jadi sesi tetap di tempatnya dimulai, dengan judulnya.',
  },
);
