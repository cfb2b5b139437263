import { plural } from '../../../../shared/base/amounts.ts';
import { catalogue } from '../../../../shared/base/catalogue.ts';
import { code, md, paragraphs, raw, shorten } from '../../../../shared/markdown/write.ts';

type UnfinishedState = 'failed' | 'cancelled' | 'interrupted';

export const NAMES_IN_SUMMARY = 3;
export const SUMMARY_NAME_CHARS = 40;

function listLatest(names: string[]) {
  const latestNames = names.slice(-NAMES_IN_SUMMARY).map((name) => code(shorten(name, SUMMARY_NAME_CHARS)));
  return `${names.length > NAMES_IN_SUMMARY ? '… ' : ''}${latestNames.join(', ')}`;
}

export const runTexts = catalogue(
  {
    queued: (position: number, workspace: string) => md`🕓 Queued as number ${position} for ${workspace}.`,
    runnerAway: '🕓 Queued. The part of Caraka that runs agents is down, and this starts as soon as it is back.',
    machineAway: (machine: string) => md`🕓 Queued. **${machine}** is offline, and this waits until it is back.`,
    goneFromMachine: (workspace: string, machine: string) =>
      md`Nothing was run: **${workspace}** was on **${machine}**, which no longer serves it. \`/ws\` lists the workspaces.`,
    runnerDied: 'Caraka restarted while this task was running. Part of the work may have been done.',
    freshStart: 'The agent no longer has this conversation, so it starts afresh, without what was said before.',
    doneWithoutAnswer: '✅ Done. The agent had nothing to add.',
    stopButton: 'Stop',
    stopping: 'Stopping the task.',
    alreadyEnded: 'That task has already ended.',
    stopped: '⏹ Stopped.',
    ended: (state: UnfinishedState, problem?: string) =>
      paragraphs(
        {
          failed: '❌ The task failed.',
          cancelled: '⏹ The task was cancelled.',
          interrupted: '⚠️ The task was interrupted.',
        }[state],
        problem,
      ),
    retryButton: 'Retry',
    resumeButton: 'Resume',
    continueButton: 'Continue',
    outOfTime: (minutes: number) =>
      `⏸ Paused: the task reached its limit of ${minutes} min. Its work so far is kept. For longer tasks, raise \`limits.runMinutes\` in \`config.yaml\`.`,
    followUpsHeld: (count: number) =>
      `${plural(count, 'queued message')} in this session will wait until you continue the task or send a new one. \`/queue\` can remove ${count === 1 ? 'it' : 'them'}.`,
    retrying: '▶️ Continuing.',
    nothingToRetry: 'There is nothing to retry here. A task that did not finish can be retried once, for 24 hours.',
    steered: '↪️ Sent to the agent.',
    notStarted: (why: string) => paragraphs('❌ The task was not started.', why),
    heard: (transcript: string) => md`🎙 ${transcript}`,
    autoAllowed: (names: string[]) => md`⚡ ${names.length} allowed without a card: ${raw(listLatest(names))}`,
    autoAllowedCount: (count: number) => `⚡ ${count} allowed without a card:`,
    narrationHeading: '**What the agent said along the way**',
    runEnded: '⏹ The task ended before this was answered.',
    queueFull: (workspace: string) =>
      md`The queue for ${workspace} is full, so this task was not taken. Send it again later, or make room with \`/queue\`.`,
    working: '⏳ Working…',
  },
  {
    queued: (position, workspace) => md`🕓 Masuk antrean nomor ${position} untuk ${workspace}.`,
    runnerAway:
      '🕓 Masuk antrean. Bagian Caraka yang menjalankan agen sedang mati, dan tugas ini mulai begitu ia kembali.',
    machineAway: (machine) =>
      md`🕓 Masuk antrean. **${machine}** sedang offline, dan tugas ini menunggu sampai ia kembali.`,
    goneFromMachine: (workspace, machine) =>
      md`Tidak ada yang dijalankan: **${workspace}** ada di **${machine}**, yang tidak lagi melayaninya. Lihat daftar workspace dengan \`/ws\`.`,
    runnerDied: 'Caraka dimulai ulang saat tugas ini berjalan. Sebagian pekerjaan mungkin sudah dilakukan.',
    freshStart: 'Agen tidak lagi menyimpan percakapan ini, jadi ia mulai dari awal, tanpa isi sebelumnya.',
    doneWithoutAnswer: '✅ Selesai. Agen tidak menambahkan apa pun.',
    stopButton: 'Hentikan',
    stopping: 'Menghentikan tugas.',
    alreadyEnded: 'Tugas itu sudah berakhir.',
    stopped: '⏹ Dihentikan.',
    ended: (state, problem) =>
      paragraphs(
        { failed: '❌ Tugas gagal.', cancelled: '⏹ Tugas dibatalkan.', interrupted: '⚠️ Tugas terputus.' }[state],
        problem,
      ),
    retryButton: 'Coba lagi',
    resumeButton: 'Lanjutkan',
    continueButton: 'Lanjutkan',
    outOfTime: (minutes) =>
      `⏸ Dijeda: tugas mencapai batas ${minutes} menit. Hasil kerjanya sejauh ini tetap ada. Untuk tugas yang lebih lama, naikkan \`limits.runMinutes\` di \`config.yaml\`.`,
    followUpsHeld: (count) =>
      `${count} pesan dalam antrean sesi ini menunggu sampai Anda melanjutkan tugasnya atau mengirim tugas baru. \`/queue\` bisa menghapusnya.`,
    retrying: '▶️ Dilanjutkan.',
    nothingToRetry: 'Tidak ada yang bisa diulang di sini. Tugas yang tidak selesai bisa diulang sekali, dalam 24 jam.',
    steered: '↪️ Terkirim ke agen.',
    notStarted: (why) => paragraphs('❌ Tugas tidak dimulai.', why),
    heard: (transcript) => md`🎙 ${transcript}`,
    autoAllowed: (names) => md`⚡ ${names.length} diizinkan tanpa kartu: ${raw(listLatest(names))}`,
    autoAllowedCount: (count) => `⚡ ${count} diizinkan tanpa kartu:`,
    narrationHeading: '**Kata agen selama bekerja**',
    runEnded: '⏹ Tugasnya berakhir sebelum ini dijawab.',
    queueFull: (workspace) =>
      md`Antrean ${workspace} penuh, jadi tugas ini tidak diterima. Kirim lagi nanti, atau kosongkan lewat \`/queue\`.`,
    working: '⏳ Sedang bekerja…',
  },
);
