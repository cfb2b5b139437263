import { duration } from '../../../../shared/base/amounts.ts';
import { catalogue } from '../../../../shared/base/catalogue.ts';
import { md, shorten } from '../../../../shared/markdown/write.ts';

const listOf = (titles: string[]) => titles.map((title) => `“${shorten(title, 60)}”`).join(', ');

export const jobTexts = catalogue(
  {
    heading: '**Running in the background**',
    none: 'Nothing is running in the background.',
    running: (titles: string[], ms: number) => md`🔄 ${listOf(titles)}, for ${duration(ms, 'en')}`,
    summary: (titles: string[]) => md`🔄 Still running in the background: ${listOf(titles)}. \`/jobs\` can stop that.`,
    stopButton: (titles: string[]) =>
      titles.length > 1 ? `Stop all ${titles.length}: ${titles[0]}, …` : `Stop: ${titles[0]}`,
    stopped: (titles: string[]) => md`⏹ Stopped ${listOf(titles)}. You can go on with that conversation.`,
    alreadyEnded: 'That has already ended.',
    hasNewJobs: 'That session has started another job since, so nothing was stopped. Send `/jobs` again.',
    taskIsRunning: 'A task is running in that session. Wait for it or send `/stop`, then send `/jobs` again.',
    lost: (titles: string[]) =>
      md`⚠️ The agent had to stop or restart, which ended its background work: ${listOf(titles)}. Ask for it again if you need it.`,
  },
  {
    heading: '**Berjalan di latar**',
    none: 'Tidak ada yang berjalan di latar.',
    running: (titles, ms) => md`🔄 ${listOf(titles)}, sudah ${duration(ms, 'id')}`,
    summary: (titles) => md`🔄 Masih berjalan di latar: ${listOf(titles)}. \`/jobs\` bisa menghentikannya.`,
    stopButton: (titles) =>
      titles.length > 1 ? `Hentikan ${titles.length} proses: ${titles[0]}, …` : `Hentikan: ${titles[0]}`,
    stopped: (titles) => md`⏹ ${listOf(titles)} dihentikan. Percakapannya bisa Anda lanjutkan.`,
    alreadyEnded: 'Itu sudah berakhir.',
    hasNewJobs: 'Sesi itu sudah memulai proses lain, jadi tidak ada yang dihentikan. Kirim `/jobs` lagi.',
    taskIsRunning: 'Ada tugas yang berjalan di sesi itu. Tunggu atau kirim `/stop`, lalu kirim `/jobs` lagi.',
    lost: (titles) =>
      md`⚠️ Agen harus berhenti atau dimulai ulang, sehingga proses latarnya berakhir: ${listOf(titles)}. Minta lagi jika masih diperlukan.`,
  },
);
