import { duration, plural } from '../../../../shared/base/amounts.ts';
import { catalogue } from '../../../../shared/base/catalogue.ts';
import { md } from '../../../../shared/markdown/write.ts';

interface Reset {
  time: string;
  inMs: number;
}

export const limitTexts = catalogue(
  {
    reached: (agent: string, reset?: Reset) =>
      reset
        ? md`⏸ ${agent} has reached its usage limit. It resets at ${reset.time}, in ${duration(reset.inMs, 'en')}.`
        : md`⏸ ${agent} has reached its usage limit, and did not say when it resets.`,
    hasReset: (agent: string) => md`The usage limit of ${agent} has reset.`,
    continuesAt: (agent: string, time: string) =>
      md`⏸ ${agent} is at its usage limit. Its tasks go on by themselves at ${time}.`,
    waiting: (count: number) =>
      `Nothing is lost: ${plural(count, 'task')} ${count === 1 ? 'waits' : 'wait'} in the queue.`,
    atResetButton: (time: string) => `Continue at ${time}`,
    laterButton: (ms: number) => `Try again in ${duration(ms, 'en')}`,
    nowButton: 'Try now',
    continueButton: 'Continue',
    switchButton: (agent: string) => `Continue with ${agent}`,
    nothingWaits: 'No task waits for the usage limit here any more.',
    stillWaiting:
      '⏸ Tasks that the usage limit paused are still waiting. Send a new task to let them go on, or remove them with `/queue`.',
    continuing: '▶️ The tasks that waited at the usage limit go on.',
    switched: (agent: string) =>
      md`▶️ ${agent} takes over. It gets the tasks and the files, but not what was said before.`,
  },
  {
    reached: (agent, reset) =>
      reset
        ? md`⏸ ${agent} mencapai batas pemakaiannya. Batasnya pulih pada ${reset.time}, ${duration(reset.inMs, 'id')} lagi.`
        : md`⏸ ${agent} mencapai batas pemakaiannya, dan tidak menyebut kapan batas itu pulih.`,
    hasReset: (agent) => md`Batas pemakaian ${agent} sudah pulih.`,
    continuesAt: (agent, time) => md`⏸ ${agent} sedang di batas pemakaiannya. Tugasnya berlanjut sendiri pada ${time}.`,
    waiting: (count) => `Tidak ada yang hilang: ${count} tugas menunggu di antrean.`,
    atResetButton: (time) => `Lanjutkan pada ${time}`,
    laterButton: (ms) => `Coba lagi dalam ${duration(ms, 'id')}`,
    nowButton: 'Coba sekarang',
    continueButton: 'Lanjutkan',
    switchButton: (agent) => `Lanjutkan dengan ${agent}`,
    nothingWaits: 'Tidak ada lagi tugas di sini yang menunggu batas pemakaian.',
    stillWaiting:
      '⏸ Masih ada tugas yang menunggu sejak batas pemakaian. Kirim tugas baru agar semuanya berlanjut, atau hapus lewat `/queue`.',
    continuing: '▶️ Tugas yang tertahan batas pemakaian dilanjutkan.',
    switched: (agent) =>
      md`▶️ ${agent} mengambil alih. Ia mendapat tugas dan berkasnya, tetapi bukan percakapan sebelumnya.`,
  },
);
