import { catalogue } from '../../shared/base/catalogue.ts';

/** Joins names as "A, B or C". `or` is that word in the user's language. */
const joinAlternatives = (names: string[], or: string) => names.join(', ').replace(/, (?=[^,]*$)/, ` ${or} `);

export const terminalTexts = catalogue(
  {
    welcome: {
      question: 'Welcome to Caraka. How would you like to begin?',
      terminal: 'Try it in this terminal',
      terminalHint: 'no account needed',
      connect: (apps: string[]) => `Connect ${joinAlternatives(apps, 'or')}`,
    },
    place: (agent: string, folder: string) => `${agent} in ${folder}`,
    trial: 'This is a trial: the chat is not kept, but what you allow does change that folder.',
    noAgent: 'No coding agent was found, so this trial uses a small sample one in a scratch folder.',
    needsAdapter: (agent: string) =>
      `This trial uses a small sample agent in a scratch folder. To use your ${agent}, run \`caraka init\`, which installs its adapter.`,
    howTo: 'Type a task, or /help. Ctrl-C stops a task and Ctrl-D leaves.',
    choose: (options: number) => (options > 1 ? `1-${options}` : '1'),
    pickNumber: (options: number) => (options > 1 ? `Type a number from 1 to ${options}.` : 'Type 1 to choose it.'),
    answerThisFirst: 'This card is still open, and comes first:',
    savedFile: (path: string) => `Saved as ${path}`,
    sampleKept: (folder: string) => `What the sample agent wrote is in ${folder}`,
    alreadyOpen: (pid?: number) =>
      `A terminal chat is already open${pid ? ` (pid ${pid})` : ''}. Use that one, or end it first.`,
    bridgeGone: (service: string, problem?: string) =>
      `The chat has ended because ${service} is not running${problem ? `: ${problem}` : '.'} See \`caraka status\`.`,
  },
  {
    welcome: {
      question: 'Selamat datang di Caraka. Mau mulai dari mana?',
      terminal: 'Coba di terminal ini',
      terminalHint: 'tanpa akun',
      connect: (apps) => `Hubungkan ${joinAlternatives(apps, 'atau')}`,
    },
    place: (agent, folder) => `${agent} di ${folder}`,
    trial: 'Ini uji coba: chat tidak disimpan, tetapi apa yang Anda izinkan benar-benar mengubah folder itu.',
    noAgent: 'Tidak ada agen koding yang ditemukan, jadi uji coba ini memakai agen contoh di folder sementara.',
    needsAdapter: (agent) =>
      `Uji coba ini memakai agen contoh di folder sementara. Untuk memakai ${agent} Anda, jalankan \`caraka init\`, yang akan memasang adapternya.`,
    howTo: 'Ketik tugas, atau /help. Ctrl-C menghentikan tugas, Ctrl-D untuk keluar.',
    choose: (options) => (options > 1 ? `1-${options}` : '1'),
    pickNumber: (options) => (options > 1 ? `Ketik angka 1 sampai ${options}.` : 'Ketik 1 untuk memilihnya.'),
    answerThisFirst: 'Kartu ini masih terbuka, dan harus dijawab dulu:',
    savedFile: (path) => `Disimpan sebagai ${path}`,
    sampleKept: (folder) => `Hasil tulisan agen contoh ada di ${folder}`,
    alreadyOpen: (pid) => `Chat terminal sudah terbuka${pid ? ` (pid ${pid})` : ''}. Pakai yang itu, atau akhiri dulu.`,
    bridgeGone: (service, problem) =>
      `Chat berakhir karena ${service} tidak berjalan${problem ? `: ${problem}` : '.'} Lihat \`caraka status\`.`,
  },
);
