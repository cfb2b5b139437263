import { catalogue } from '../../../../shared/base/catalogue.ts';
import { code, md, paragraphs } from '../../../../shared/markdown/write.ts';

export const conversationTexts = catalogue(
  {
    undelivered: (why: string) => paragraphs('⚠️ A message could not be delivered here.', why),
    wouldEndBackgroundWork:
      'Nothing was done, because that would end the background jobs of this session. Stop them first.',
    seeLogs: 'Something went wrong inside Caraka. Try again. On the computer, `caraka ctl logs` has the details.',
    roomMoved: (from: string, to: string) =>
      md`The chat app gave this read-only group a new id. To use Caraka here again, replace ${code(from)} with ${code(to)} in \`config.yaml\`.`,
    wordsUnused: (name: string) => md`The words after ${code(`/${name}`)} were not used, and did not reach the agent.`,
  },
  {
    undelivered: (why) => paragraphs('⚠️ Ada pesan yang tidak bisa dikirim ke sini.', why),
    wouldEndBackgroundWork:
      'Tidak dilakukan, karena itu akan mengakhiri proses latar sesi ini. Hentikan dulu prosesnya.',
    seeLogs: 'Terjadi kesalahan di dalam Caraka. Coba lagi. Rinciannya ada di `caraka ctl logs` di komputer.',
    roomMoved: (from, to) =>
      md`Aplikasi chat memberi grup hanya-baca ini id baru. Untuk memakai Caraka lagi di sini, ganti ${code(from)} dengan ${code(to)} di \`config.yaml\`.`,
    wordsUnused: (name) => md`Kata-kata setelah ${code(`/${name}`)} tidak dipakai, dan tidak sampai ke agen.`,
  },
);
