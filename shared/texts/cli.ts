import { catalogue } from './catalogue.ts';

export const cliTexts = catalogue(
  {
    about: 'Send tasks from a chat app to the coding agent on this machine.',
    verbs: {
      init: 'set Caraka up and pair your chat',
      start: 'run the bridge',
      stop: 'stop the bridge',
      status: 'show what is running, and what is wrong',
      chat: 'talk to your agent in this terminal',
      ctl: 'stop, start or restart a service, and read its log',
      trust: 'let ordinary requests through for a while',
      lock: 'close trust windows and grants',
      welcome: 'run the bridge, or offer a way to begin (this is `npm start`)',
    },
    help: 'show help',
    version: 'show the version',
    examples: 'Examples:',
    seeHelp: '(add --help to see how it is used)',
    titles: { 'Usage:': 'Usage:', 'Arguments:': 'Arguments:', 'Options:': 'Options:', 'Commands:': 'Commands:' },
    unknownService: (typed: string, known: string) => `There is no service "${typed}". Choose one of: ${known}.`,
  },
  {
    about: 'Kirim tugas dari aplikasi chat ke agen koding di mesin ini.',
    verbs: {
      init: 'siapkan Caraka dan pasangkan chat Anda',
      start: 'jalankan Caraka',
      stop: 'hentikan Caraka',
      status: 'tampilkan apa yang berjalan dan apa yang bermasalah',
      chat: 'bicara dengan agen Anda di terminal ini',
      ctl: 'hentikan, jalankan atau mulai ulang layanan, dan baca lognya',
      trust: 'loloskan permintaan biasa untuk sementara',
      lock: 'tutup jendela kepercayaan dan izin sementara',
      welcome: 'jalankan Caraka, atau tawarkan cara memulai (inilah `npm start`)',
    },
    help: 'tampilkan bantuan',
    version: 'tampilkan versi',
    examples: 'Contoh:',
    seeHelp: '(tambahkan --help untuk melihat cara pakainya)',
    titles: { 'Usage:': 'Cara pakai:', 'Arguments:': 'Argumen:', 'Options:': 'Opsi:', 'Commands:': 'Perintah:' },
    unknownService: (typed, known) => `Tidak ada layanan "${typed}". Pilih salah satu: ${known}.`,
  },
);
