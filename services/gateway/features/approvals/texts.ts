import { duration, plural } from '../../../../shared/base/amounts.ts';
import type { Language } from '../../../../shared/base/catalogue.ts';
import { catalogue } from '../../../../shared/base/catalogue.ts';
import { code, md, paragraphs, shorten } from '../../../../shared/markdown/write.ts';

interface TrustListEntry {
  workspace: string;
  /** A description of the requests that a grant allows. Null for a trust window. */
  label: string | null;
  bypass: number;
  leftMs: number;
}

/** Formats a number of minutes as a time span, in the given language. */
const minutesText = (minutes: number, language: Language) => duration(minutes * 60_000, language);

export const approvalTexts = catalogue(
  {
    headings: {
      command: 'Run this command?',
      diff: 'Make this change?',
      plan: 'Go ahead with this plan?',
      host: 'Connect to this host?',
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
    paused:
      '⏸ This expired undecided, so the task is paused and the workspace is free. You can resume it for 24 hours; the agent will ask again.',
    reminder: (remainingMs: number) =>
      `⏳ The agent is still waiting for you. In ${duration(remainingMs, 'en')} the task will be paused.`,
    readOnly: (name: string) => md`🚫 Refused, because this chat or sender is read-only: ${code(name)}`,
    tooMany: (name: string) => md`🚫 Refused, because five cards are already waiting: ${code(name)}`,
    doneButton: 'Done',
    skipButton: 'Skip',
    howToReply: (options: boolean, isMultiSelect: boolean): string => {
      if (isMultiSelect) return 'Pick any, then Done, or type your own answer.';
      return options ? 'Pick one, or type your own answer.' : 'Type your answer.';
    },
    answered: (who: string, parts: string[]) =>
      parts.length ? md`✅ ${who}: ${parts.join(', ')}` : md`Skipped by ${who}`,
    offerWindow: (workspace: string, minutes: number) =>
      paragraphs(
        md`**Trust the agent in ${workspace} for ${minutesText(minutes, 'en')}?**`,
        'For tasks that you type in this chat, edits, builds, tests and local git will go ahead without a card. Anything high-risk still asks.',
        "This is no sandbox: a test runs the repository's code.",
      ),
    openButton: 'Open the window',
    cancelButton: 'Cancel',
    opened: (workspace: string, minutes: number, who: string) =>
      md`⚡ ${who} opened a trust window on **${workspace}** for ${minutesText(minutes, 'en')}. \`/lock\` closes it.`,
    notOpened: 'No trust window was opened.',
    windowClosed: (workspace: string, why: 'expired' | 'restart') =>
      md`🔒 The trust window on **${workspace}** has closed${why === 'restart' ? ', because Caraka restarted' : ''}. Requests get cards again.`,
    howLong: 'Say for how long, as in `/yolo 15m`.',
    windowTooLong: (most: number) => `A trust window lasts at most ${most} minutes. Ask for a shorter one.`,
    noWindowInReadOnly: 'This chat or sender is read-only, so no trust window can be opened here.',
    trustEntry: ({ workspace, label, bypass, leftMs: remainingMs }: TrustListEntry) =>
      label
        ? md`⚡ Grant on ${workspace} for ${code(label)}: ${duration(remainingMs, 'en')} left`
        : md`⚡ ${bypass ? 'Bypass' : 'Trust window'} on ${workspace}: ${duration(remainingMs, 'en')} left`,
    consentEntry: (agent: string, workspace: string) =>
      md`⚡ ${agent} runs without approval in ${workspace}, in the sessions where that was agreed`,
    nothingOpen: 'No trust window or grant is open here.',
    locked: (closed: number) =>
      closed ? `🔒 Locked: ${plural(closed, 'standing permission')} closed.` : '🔒 Nothing was open.',
    noSuchWorkspace: (slug: string, known: string[]) =>
      `There is no workspace "${slug}". The config has: ${known.join(', ')}.`,
    openedFromTerminal: (workspace: string, minutes: number, bypass: boolean) =>
      bypass
        ? `For ${minutesText(minutes, 'en')}, tasks that the operator types in a direct chat run in ${workspace} with no asking at all. When that ends, so does the agent.`
        : `For ${minutesText(minutes, 'en')}, ordinary requests in ${workspace} need no card, in tasks that the operator types in a direct chat.`,
    consent: (agent: string, workspace: string) => md`**${agent} can act without approval in ${workspace}**`,
    whatConsentMeans:
      'If you run it, it may change files and run commands with no card, for all your tasks in this session.',
    fixedButton: 'I have fixed it',
    consented: (name: string) => md`✅ ${name} let it run in this session.`,
    declined: (name: string) => md`🚫 ${name} rejected it. Nothing was run.`,
    unanswered: '⏸ No answer came, so nothing was run. Resume asks again.',
    markedFixed: 'It is expected to ask again, and is stopped if it does not.',
    noConsentInReadOnly: (agent: string) =>
      md`🚫 ${agent} can act without approval, so it does not run in a read-only chat.`,
  },
  {
    headings: {
      command: 'Jalankan perintah ini?',
      diff: 'Terapkan perubahan ini?',
      plan: 'Lanjutkan dengan rencana ini?',
      host: 'Hubungi host ini?',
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
    paused:
      '⏸ Kartu ini kedaluwarsa, jadi tugas dijeda dan workspace bebas. Anda bisa melanjutkannya dalam 24 jam; agen akan bertanya lagi.',
    reminder: (remainingMs) => `⏳ Agen masih menunggu Anda. Dalam ${duration(remainingMs, 'id')} tugas akan dijeda.`,
    readOnly: (name) => md`🚫 Ditolak, karena chat atau pengirim ini hanya-baca: ${code(name)}`,
    tooMany: (name) => md`🚫 Ditolak, karena sudah ada lima kartu yang menunggu: ${code(name)}`,
    doneButton: 'Selesai',
    skipButton: 'Lewati',
    howToReply: (options, isMultiSelect) => {
      if (isMultiSelect) return 'Pilih yang sesuai lalu Selesai, atau ketik jawaban sendiri.';
      return options ? 'Pilih satu, atau ketik jawaban sendiri.' : 'Ketik jawaban Anda.';
    },
    answered: (who, parts) => (parts.length ? md`✅ ${who}: ${parts.join(', ')}` : md`Dilewati oleh ${who}`),
    offerWindow: (workspace, minutes) =>
      paragraphs(
        md`**Percayai agen di ${workspace} selama ${minutesText(minutes, 'id')}?**`,
        'Untuk tugas yang Anda ketik di chat ini, suntingan, build, tes, dan git lokal berjalan tanpa kartu. Yang berisiko tinggi tetap bertanya.',
        'Ini bukan sandbox: tes menjalankan kode repositori.',
      ),
    openButton: 'Buka jendela',
    cancelButton: 'Batal',
    opened: (workspace, minutes, who) =>
      md`⚡ ${who} membuka jendela kepercayaan di **${workspace}** selama ${minutesText(minutes, 'id')}. \`/lock\` menutupnya.`,
    notOpened: 'Jendela kepercayaan tidak dibuka.',
    windowClosed: (workspace, why) =>
      md`🔒 Jendela kepercayaan di **${workspace}** sudah ditutup${why === 'restart' ? ', karena Caraka dimulai ulang' : ''}. Permintaan kembali memakai kartu.`,
    howLong: 'Sebutkan lamanya, misalnya `/yolo 15m`.',
    windowTooLong: (most) => `Jendela kepercayaan paling lama ${most} menit. Minta yang lebih singkat.`,
    noWindowInReadOnly: 'Chat atau pengirim ini hanya-baca, jadi jendela kepercayaan tidak bisa dibuka di sini.',
    trustEntry: ({ workspace, label, bypass, leftMs: remainingMs }) =>
      label
        ? md`⚡ Izin di ${workspace} untuk ${code(label)}: sisa ${duration(remainingMs, 'id')}`
        : md`⚡ ${bypass ? 'Bypass' : 'Jendela kepercayaan'} di ${workspace}: sisa ${duration(remainingMs, 'id')}`,
    consentEntry: (agent, workspace) =>
      md`⚡ ${agent} berjalan tanpa persetujuan di ${workspace}, di sesi yang sudah menyetujuinya`,
    nothingOpen: 'Tidak ada jendela kepercayaan atau izin yang terbuka di sini.',
    locked: (closed) => (closed ? `🔒 Terkunci: ${closed} izin ditutup.` : '🔒 Tidak ada yang terbuka.'),
    noSuchWorkspace: (slug, known) => `Tidak ada workspace "${slug}". Config berisi: ${known.join(', ')}.`,
    openedFromTerminal: (workspace, minutes, bypass) =>
      bypass
        ? `Selama ${minutesText(minutes, 'id')}, tugas yang diketik operator di chat pribadi berjalan di ${workspace} tanpa bertanya sama sekali. Setelah itu agen dihentikan.`
        : `Selama ${minutesText(minutes, 'id')}, permintaan biasa di ${workspace} tidak perlu kartu, untuk tugas yang diketik operator di chat pribadi.`,
    consent: (agent, workspace) => md`**${agent} bisa bertindak tanpa persetujuan di ${workspace}**`,
    whatConsentMeans:
      'Jika dijalankan, ia bisa mengubah berkas dan menjalankan perintah tanpa kartu, untuk semua tugas Anda di sesi ini.',
    fixedButton: 'Sudah saya perbaiki',
    consented: (name) => md`✅ ${name} mengizinkannya berjalan di sesi ini.`,
    declined: (name) => md`🚫 ${name} menolaknya. Tidak ada yang dijalankan.`,
    unanswered: '⏸ Tidak ada jawaban, jadi tidak ada yang dijalankan. Lanjutkan untuk ditanya lagi.',
    markedFixed: 'Ia diharapkan meminta izin lagi, dan akan dihentikan jika tidak.',
    noConsentInReadOnly: (agent) =>
      md`🚫 ${agent} bisa bertindak tanpa persetujuan, jadi tidak dijalankan di chat hanya-baca.`,
  },
);
