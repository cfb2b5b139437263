import { code, md, shorten } from '../markdown/write.ts';
import { duration } from './amounts.ts';
import { catalogue } from './catalogue.ts';

export const approvalTexts = catalogue(
  {
    headings: {
      command: 'Run this command?',
      diff: 'Make this change?',
      plan: 'Go ahead with this plan?',
      other: 'Allow this?',
    },
    allowButton: 'Allow',
    approveButton: 'Approve',
    rejectButton: 'Reject',
    noteButton: 'Reject with a note',
    noNoteButton: 'Reject without a note',
    grantButton: 'Allow this for an hour',
    grantEditsButton: 'Allow edits for an hour',
    edits: 'edits inside the workspace',
    typeNote: '✏️ Send your note for the agent as your next message.',
    replyInRoom: 'To type in a group, reply to this message.',
    allowed: (who: string) => md`✅ Allowed by ${who}`,
    granted: (who: string, edits: boolean) =>
      md`✅ Allowed by ${who}, and so for an hour ${edits ? 'are edits inside the workspace' : 'is this exact command'}, in this session. \`/lock\` ends that.`,
    rejected: (who: string, note?: string) =>
      note ? md`🚫 Rejected by ${who}: ${shorten(note, 200)}` : md`🚫 Rejected by ${who}`,
    rejectedWithoutNote: '🚫 Rejected. No note came in time.',
    withdrawn: '↩️ The agent withdrew this request.',
    runEnded: '⏹ Not decided: the task ended first.',
    parked:
      '⏸ This expired undecided, so the task is paused and the workspace is free. You can resume it for 24 hours; the agent will ask again.',
    reminder: (leftMs: number) =>
      `⏳ The agent is still waiting for you. In ${duration(leftMs, 'en')} the task will be paused.`,
    readOnly: (name: string) => md`🚫 Refused, because this chat or sender is read-only: ${code(name)}`,
    tooMany: (name: string) => md`🚫 Refused, because five cards are already waiting: ${code(name)}`,
    doneButton: 'Done',
    skipButton: 'Skip',
    howToReply: (options: boolean, multiple: boolean): string =>
      multiple
        ? 'Pick any, then Done, or type your own answer.'
        : options
          ? 'Pick one, or type your own answer.'
          : 'Type your answer.',
    answered: (who: string, parts: string[]) =>
      parts.length ? md`✅ ${who}: ${parts.join(', ')}` : md`Skipped by ${who}`,
  },
  {
    headings: {
      command: 'Jalankan perintah ini?',
      diff: 'Terapkan perubahan ini?',
      plan: 'Lanjutkan dengan rencana ini?',
      other: 'Izinkan ini?',
    },
    allowButton: 'Izinkan',
    approveButton: 'Setujui',
    rejectButton: 'Tolak',
    noteButton: 'Tolak dengan catatan',
    noNoteButton: 'Tolak tanpa catatan',
    grantButton: 'Izinkan ini satu jam',
    grantEditsButton: 'Izinkan suntingan satu jam',
    edits: 'suntingan di dalam workspace',
    typeNote: '✏️ Kirim catatan untuk agen sebagai pesan berikutnya.',
    replyInRoom: 'Untuk mengetik di grup, balas pesan ini.',
    allowed: (who) => md`✅ Diizinkan oleh ${who}`,
    granted: (who, edits) =>
      md`✅ Diizinkan oleh ${who}. Selama satu jam di sesi ini, ${edits ? 'suntingan di dalam workspace' : 'perintah yang persis sama'} juga diizinkan. \`/lock\` mengakhirinya.`,
    rejected: (who, note) => (note ? md`🚫 Ditolak oleh ${who}: ${shorten(note, 200)}` : md`🚫 Ditolak oleh ${who}`),
    rejectedWithoutNote: '🚫 Ditolak. Catatan tidak datang tepat waktu.',
    withdrawn: '↩️ Agen menarik permintaan ini.',
    runEnded: '⏹ Tidak diputuskan: tugasnya lebih dulu berakhir.',
    parked:
      '⏸ Kartu ini kedaluwarsa, jadi tugas dijeda dan workspace bebas. Anda bisa melanjutkannya dalam 24 jam; agen akan bertanya lagi.',
    reminder: (leftMs) => `⏳ Agen masih menunggu Anda. Dalam ${duration(leftMs, 'id')} tugas akan dijeda.`,
    readOnly: (name) => md`🚫 Ditolak, karena chat atau pengirim ini hanya-baca: ${code(name)}`,
    tooMany: (name) => md`🚫 Ditolak, karena sudah ada lima kartu yang menunggu: ${code(name)}`,
    doneButton: 'Selesai',
    skipButton: 'Lewati',
    howToReply: (options, multiple) =>
      multiple
        ? 'Pilih yang sesuai lalu Selesai, atau ketik jawaban sendiri.'
        : options
          ? 'Pilih satu, atau ketik jawaban sendiri.'
          : 'Ketik jawaban Anda.',
    answered: (who, parts) => (parts.length ? md`✅ ${who}: ${parts.join(', ')}` : md`Dilewati oleh ${who}`),
  },
);
