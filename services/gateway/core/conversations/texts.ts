import { catalogue } from '../../../../shared/base/catalogue.ts';
import { code, md, paragraphs } from '../../../../shared/markdown/write.ts';

export const conversationTexts = catalogue(
  {
    undelivered: (why: string) => paragraphs('⚠️ A message could not be delivered here.', why),
    wouldEndBackgroundWork: 'Not done, because that would end what this session runs in the background. Stop it first.',
    seeLogs: 'Something went wrong inside Caraka. `caraka ctl logs` has the details.',
    roomMoved: (from: string, to: string) =>
      md`This read-only group has a new id. To go on, replace ${code(from)} with ${code(to)} in the config.`,
    wordsUnused: (name: string) => md`The words after ${code(`/${name}`)} were not used, and did not reach the agent.`,
  },
  {
    undelivered: (why) => paragraphs('⚠️ Ada pesan yang tidak bisa dikirim ke sini.', why),
    wouldEndBackgroundWork:
      'Tidak dilakukan, karena itu akan mengakhiri proses latar sesi ini. Hentikan dulu prosesnya.',
    seeLogs: 'Terjadi kesalahan di dalam Caraka. Rinciannya ada di `caraka ctl logs`.',
    roomMoved: (from, to) =>
      md`Grup hanya-baca ini punya id baru. Untuk melanjutkan, ganti ${code(from)} dengan ${code(to)} di config.`,
    wordsUnused: (name) => md`Kata-kata setelah ${code(`/${name}`)} tidak dipakai, dan tidak sampai ke agen.`,
  },
);
