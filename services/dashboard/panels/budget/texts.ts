import { catalogue } from '../../../../shared/base/catalogue.ts';

export const budgetTexts = catalogue(
  {
    costToday: 'Cost today',
    scheduledRunsToday: 'Scheduled runs today',
    limit: (limit: string) => `Today's limit is ${limit}`,
    workPaused: 'All work is paused. Send `/usage` in the chat to allow more.',
    schedulesSkipped: 'Schedules are skipped until midnight.',
  },
  {
    costToday: 'Biaya hari ini',
    scheduledRunsToday: 'Tugas terjadwal hari ini',
    limit: (limit) => `Batas hari ini ${limit}`,
    workPaused: 'Semua pekerjaan dijeda. Kirim `/usage` di chat untuk mengizinkan tambahan.',
    schedulesSkipped: 'Jadwal dilewati sampai tengah malam.',
  },
);
