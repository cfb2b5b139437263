import { catalogue } from '../base/catalogue.ts';

export const dashboardCommandTexts = catalogue(
  {
    help: {
      port: (usual: number) => `the port: ${usual} unless the config names one; 0 takes any free port`,
      host: 'listen on another address than 127.0.0.1 (unencrypted, and audited)',
      json: 'print the link as JSON',
    },
    open: (minutes: number) => `Open this link. It signs one browser in, within ${minutes} minutes:`,
    inForeground: 'Ctrl-C stops the dashboard. For another link, run this command again in a second terminal.',
    alreadyRunning: 'The dashboard was already running, and goes on.',
    elsewhere: (host: string, port: number) =>
      `A dashboard already listens on ${host}, port ${port}. Stop it, or choose another port with --port.`,
    exposed: (host: string) =>
      `Warning: on ${host} the dashboard speaks plain HTTP. Anyone who can watch that network can read your commands, diffs and notes, and take over your sign-in. An SSH tunnel to 127.0.0.1 is safer.`,
    needsGateway: (host: string) =>
      `Listening on ${host} must go into the audit log first, and the gateway, which writes it, is not running. Run \`caraka start\`, or leave out --host.`,
    portTaken: (port: number) =>
      `Another program holds port ${port}. Do not open it in a browser: choose another with --port, or with dashboard.port in the config.`,
    heldByCommand: (port: number) =>
      `A dashboard that was started in a terminal holds port ${port}. End it with Ctrl-C.`,
    notMine: (host: string) => `${host} is not an address of this machine. Choose one that is, or leave out --host.`,
    cannotListen: (why: string) => `The dashboard cannot listen there (${why}). Choose another port or address.`,
    ended: 'The dashboard ended unexpectedly. Run `caraka dashboard` again.',
    portExample: 'Give a number from 0 to 65535.',
    hostExample: 'Give an IP address of this machine, such as 192.168.1.20.',
  },
  {
    help: {
      port: (usual) => `port: ${usual} kecuali diatur di konfigurasi; 0 memakai port mana pun yang bebas`,
      host: 'dengarkan di alamat selain 127.0.0.1 (tanpa enkripsi, dan diaudit)',
      json: 'cetak tautan sebagai JSON',
    },
    open: (minutes) => `Buka tautan ini. Berlaku untuk satu peramban, dalam ${minutes} menit:`,
    inForeground: 'Ctrl-C menghentikan dasbor. Untuk tautan lain, jalankan perintah ini lagi di terminal kedua.',
    alreadyRunning: 'Dasbor sudah berjalan, dan tetap berjalan.',
    elsewhere: (host, port) =>
      `Sudah ada dasbor di ${host}, port ${port}. Hentikan dulu, atau pilih port lain dengan --port.`,
    exposed: (host) =>
      `Peringatan: di ${host} dasbor memakai HTTP tanpa enkripsi. Siapa pun yang bisa menyadap jaringan itu dapat membaca perintah, diff dan catatan Anda, serta mengambil alih akses Anda. Terowongan SSH ke 127.0.0.1 lebih aman.`,
    needsGateway: (host) =>
      `Mendengarkan di ${host} harus dicatat dulu di log audit, padahal gateway yang menulisnya tidak berjalan. Jalankan \`caraka start\`, atau hapus --host.`,
    portTaken: (port) =>
      `Port ${port} dipakai program lain. Jangan buka di peramban: pilih port lain dengan --port, atau dengan dashboard.port di konfigurasi.`,
    heldByCommand: (port) => `Port ${port} dipakai dasbor yang dijalankan dari terminal. Hentikan dengan Ctrl-C.`,
    notMine: (host) => `${host} bukan alamat mesin ini. Pilih alamat milik mesin ini, atau hapus --host.`,
    cannotListen: (why) => `Dasbor tidak bisa mendengarkan di sana (${why}). Pilih port atau alamat lain.`,
    ended: 'Dasbor berhenti tanpa diduga. Jalankan `caraka dashboard` lagi.',
    portExample: 'Berikan angka dari 0 sampai 65535.',
    hostExample: 'Berikan alamat IP mesin ini, misalnya 192.168.1.20.',
  },
);
