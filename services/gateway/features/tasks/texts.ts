import { plural } from '../../../../shared/base/amounts.ts';
import { catalogue } from '../../../../shared/base/catalogue.ts';
import { md } from '../../../../shared/markdown/write.ts';

export const taskTexts = catalogue(
  {
    notYourTask: 'Only the person who sent that task can do this.',
    noTaskRuns: 'No task is running here.',
    nothingRuns: 'Nothing is running here. /status shows what runs elsewhere.',
    stopsWhenBack: (workspace: string, machine: string) =>
      md`**${machine}** is offline. The task in ${workspace} is stopped first when it is back. If it is only cut off, the agent may work on until it next has to ask.`,
    stopping: (workspace: string) => md`⏹ Stopping the task in ${workspace}.`,
    queueEmpty: (workspace: string) => md`No task is waiting for ${workspace}.`,
    queueOf: (workspace: string, count: number) => md`**${plural(count, 'task')} waiting for ${workspace}**`,
    waitsFor: {
      held: 'behind a paused task',
      parked: 'daily cost limit',
      usage: "the agent's usage limit",
      offline: 'to be confirmed',
    },
    fromElsewhere: '(from another chat)',
    removeButton: (position: number) => `Remove ${position}`,
    unqueued: '🗑 The task was removed from the queue.',
    noLongerWaiting: 'That task is no longer waiting. `/stop` stops a running one.',
    sessionOpened: '💬 New session. Send its first task here.',
  },
  {
    notYourTask: 'Hanya pengirim tugas itu yang bisa melakukannya.',
    noTaskRuns: 'Tidak ada tugas yang berjalan di sini.',
    nothingRuns: 'Tidak ada yang berjalan di sini. Lihat yang berjalan di tempat lain dengan /status.',
    stopsWhenBack: (workspace, machine) =>
      md`**${machine}** sedang offline. Tugas di ${workspace} dihentikan lebih dulu begitu ia kembali. Jika hanya sambungannya yang putus, agen bisa terus bekerja sampai ia harus bertanya.`,
    stopping: (workspace) => md`⏹ Menghentikan tugas di ${workspace}.`,
    queueEmpty: (workspace) => md`Tidak ada tugas yang mengantre untuk ${workspace}.`,
    queueOf: (workspace, count) => md`**${count} tugas mengantre untuk ${workspace}**`,
    waitsFor: {
      held: 'di belakang tugas yang dijeda',
      parked: 'batas biaya harian',
      usage: 'batas pemakaian agen',
      offline: 'menunggu konfirmasi',
    },
    fromElsewhere: '(dari chat lain)',
    removeButton: (position) => `Hapus ${position}`,
    unqueued: '🗑 Tugas dihapus dari antrean.',
    noLongerWaiting: 'Tugas itu tidak lagi mengantre. `/stop` menghentikan tugas yang berjalan.',
    sessionOpened: '💬 Sesi baru. Kirim tugas pertamanya di sini.',
  },
);
