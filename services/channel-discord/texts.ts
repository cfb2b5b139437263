import { duration } from '../../shared/base/amounts.ts';
import { catalogue } from '../../shared/base/catalogue.ts';
import { md } from '../../shared/markdown/write.ts';

export const discordTexts = catalogue(
  {
    notSetUp: 'Discord has no bot token or no section in the config. Run "caraka init discord".',
    badToken:
      'Discord does not accept the bot token. Reset it on the Bot page of the Developer Portal and run "caraka init discord".',
    closed: (code: number, reason: string) =>
      `Discord refused the connection for good (${code}: ${reason}). Check the bot in the Developer Portal and update Caraka, then run "caraka ctl restart channel-discord".`,
    unreachable: (reason: string) =>
      `Discord cannot be reached (${reason}). Still trying; check the network and any proxy.`,
    rationed: (until: number) =>
      `This bot has logged in to Discord too often, and more could cost it its token. Caraka waits ${duration(until - Date.now(), 'en')} and tries again. Check whether another program uses the token.`,
    lacks: (permissions: string) =>
      md`The bot lacks a permission in this channel: ${permissions}. Grant it under Edit Channel, Permissions.`,
    autoMod: 'This server’s AutoMod blocked it. Ask in a direct message, or exempt the bot’s role from that rule.',
    hearsSome:
      'Discord shows me only slash commands such as `/task`, and messages that mention me or reply to me with the ping on. Other messages do not arrive, even in my own threads. Nor do voice messages, or what you write to my role in place of me.',
    threadsWork: 'Each session gets a thread of its own.',
    noThreads: 'I open no threads here, so a session stays where it began, under a header.',
    slash: {
      task: 'Give the agent a task',
      taskText: 'What to do. Begin with @name to pick a workspace.',
      taskFile: 'A picture or file that goes with it',
      argument: 'What follows the command',
    },
  },
  {
    notSetUp: 'Discord belum punya token bot atau bagian di konfigurasi. Jalankan "caraka init discord".',
    badToken:
      'Discord menolak token bot. Atur ulang token di halaman Bot pada Developer Portal, lalu jalankan "caraka init discord".',
    closed: (code, reason) =>
      `Discord menolak koneksi secara permanen (${code}: ${reason}). Periksa bot di Developer Portal dan perbarui Caraka, lalu jalankan "caraka ctl restart channel-discord".`,
    unreachable: (reason) => `Discord tidak bisa dihubungi (${reason}). Masih dicoba; periksa jaringan dan proxy.`,
    rationed: (until) =>
      `Bot ini terlalu sering masuk ke Discord, dan tokennya bisa dicabut jika diteruskan. Caraka menunggu ${duration(until - Date.now(), 'id')}, lalu mencoba lagi. Periksa apakah ada program lain yang memakai tokennya.`,
    lacks: (permissions) =>
      md`Bot belum punya izin di channel ini: ${permissions}. Berikan lewat Edit Channel, Permissions.`,
    autoMod: 'AutoMod server ini memblokirnya. Minta lewat pesan langsung, atau kecualikan role bot dari aturan itu.',
    hearsSome:
      'Discord hanya meneruskan perintah garis miring seperti `/task`, serta pesan yang menyebut saya atau membalas saya dengan ping aktif. Pesan lain tidak sampai, termasuk di thread saya sendiri. Begitu pula pesan suara dan pesan yang ditujukan ke role saya.',
    threadsWork: 'Setiap sesi mendapat thread-nya sendiri.',
    noThreads: 'Saya tidak membuka thread di sini, jadi sesi tetap di tempatnya dimulai, dengan judulnya.',
    slash: {
      task: 'Beri agen sebuah tugas',
      taskText: 'Apa yang perlu dikerjakan. Awali dengan @nama untuk memilih workspace.',
      taskFile: 'Gambar atau berkas pendukung',
      argument: 'Teks setelah perintah',
    },
  },
);
