import { catalogue } from './catalogue.ts';

export const cliTexts = catalogue(
  {
    about: 'Send tasks from a chat app to the coding agent on this machine.',
    verbs: {
      init: 'set Caraka up and pair your chat',
    },
    help: 'show help',
    version: 'show the version',
    examples: 'Examples:',
    seeHelp: '(add --help to see how it is used)',
  },
  {
    about: 'Kirim tugas dari aplikasi chat ke agen koding di mesin ini.',
    verbs: {
      init: 'siapkan Caraka dan pasangkan chat Anda',
    },
    help: 'tampilkan bantuan',
    version: 'tampilkan versi',
    examples: 'Contoh:',
    seeHelp: '(tambahkan --help untuk melihat cara pakainya)',
  },
);
