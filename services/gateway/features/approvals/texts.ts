import { duration } from '../../../../shared/base/amounts.ts';
import { catalogue } from '../../../../shared/base/catalogue.ts';
import { code, md, raw, shorten } from '../../../../shared/markdown/write.ts';
import type { Grant } from '../../../../shared/schema/grants.ts';

export const approvalTexts = catalogue(
  {
    headings: {
      command: 'Run this command?',
      diff: 'Make this change?',
      plan: 'Go ahead with this plan?',
      host: 'Connect to this host?',
      other: 'Allow this?',
    },
    agentReason: (reason: string) => md`The agent says: “${reason}”`,
    allowButton: 'Allow',
    approveButton: 'Approve',
    rejectButton: 'Reject',
    noteButton: 'Reject with a note',
    noNoteButton: 'Reject without a note',
    taskButton: 'Allow for this task',
    planTaskButton: 'Approve, and allow work for this task',
    alwaysButton: 'Allow always in this workspace',
    grantCovers(terms: Grant['term'][], coverage: string): string {
      if (terms.length > 1) return `“For this task” and “always” cover ${coverage}.`;
      return `${terms[0] === 'task' ? '“For this task”' : '“Always”'} covers ${coverage}.`;
    },
    hostHoldsForSession: '“Allow” holds for the rest of this session.',
    uselessConfigCommand: (command: string) =>
      md`${code(command)} is under \`allow\` in config.yaml, but that does not allow this. An entry there must be a whole command that changes no files, such as \`git fetch\`.`,
    workspaceLocked: '🔒 This workspace is locked. The operator can resume its grants in `/grants`.',
    typeNote: '✏️ Send your note for the agent as your next message.',
    typeNoteInThread: '✏️ Send your note for the agent in this thread.',
    replyInRoom: 'To type in a group, reply to this message.',
    mentionInRoom: 'To type in a group, mention me in your message.',
    allowed: (who: string) => md`✅ Allowed by ${who}`,
    granted(who: string, term: Grant['term'], coverage: string) {
      const termText = term === 'lasting' ? 'always in this workspace' : `for this ${term}`;
      return md`✅ Allowed by ${who}, and granted ${termText}: ${raw(coverage)}. \`/grants\` can end that.`;
    },
    coveredByGrant: '✅ Allowed by a grant. `/grants` shows what needs no card.',
    rejected: (who: string, note?: string) =>
      note ? md`🚫 Rejected by ${who}: ${shorten(note, 200)}` : md`🚫 Rejected by ${who}`,
    rejectedWithoutNote: '🚫 Rejected. No note came in time.',
    withdrawn: '↩️ The agent withdrew this request.',
    paused:
      '⏸ Nobody answered in time, so the task is paused and other tasks can run. You can resume it for 24 hours; the agent will ask again.',
    pausedForOthers:
      '⏸ The task is paused and other tasks can run. You can resume it for 24 hours; the agent will ask again.',
    reminder: (remainingMs: number) =>
      `⏳ The agent is still waiting for you. In ${duration(remainingMs, 'en')} the task will be paused.`,
    readOnly: (name: string) => md`🚫 Refused, because this chat or sender is read-only: ${code(name)}`,
    noDecider: (name: string, workspace: string) =>
      md`🚫 Refused, because no member or operator of ${workspace} is on a chat app to decide it: ${code(name)}`,
    noSecondApprover: (name: string, workspace: string) =>
      md`🚫 Refused, because this needs a second person, and \`secondApproval\` of ${workspace} names nobody else: ${code(name)}`,
    noConsentWithSecondTap: (agent: string) =>
      md`🚫 ${agent} can act without approval, so Caraka could not ask for the second tap that \`secondApproval\` or \`confirmOn\` requires. Use an agent that asks first.`,
    noConsentForGuest: (agent: string) =>
      md`🚫 ${agent} can act without approval, so it cannot take a guest's task. Ask an operator for an agent that asks first.`,
    askOnlyReads: (name: string) => md`🚫 Refused, because this task only reads and changes nothing: ${code(name)}`,
    doneButton: 'Done',
    skipButton: 'Skip',
    howToReply: (options: boolean, isMultiSelect: boolean): string => {
      if (isMultiSelect) return 'Pick any, then Done, or type your own answer.';
      return options ? 'Pick one, or type your own answer.' : 'Type your answer.';
    },
    answered: (who: string, parts: string[]) =>
      parts.length ? md`✅ ${who}: ${parts.join(', ')}` : md`Skipped by ${who}`,
    consent: (agent: string, workspace: string) => md`**${agent} can act without approval in ${workspace}**`,
    whatConsentMeans:
      'If you run it, it may change files and run commands without asking you, for your tasks in this session.',
    fixedButton: 'I have fixed it',
    consented: (name: string) => md`✅ ${name} let it run in this session.`,
    declined: (name: string) => md`🚫 ${name} rejected it. Nothing was run.`,
    unanswered: '⏸ No answer came, so nothing was run. Resume asks again.',
    markedFixed: 'Caraka will trust the agent to ask first again, and will stop it if it does not.',
    noConsentInReadOnly: (agent: string) =>
      md`🚫 ${agent} can act without approval, so it cannot take a read-only task.`,
  },
  {
    headings: {
      command: 'Jalankan perintah ini?',
      diff: 'Terapkan perubahan ini?',
      plan: 'Lanjutkan dengan rencana ini?',
      host: 'Hubungi host ini?',
      other: 'Izinkan ini?',
    },
    agentReason: (reason) => md`Kata agen: “${reason}”`,
    allowButton: 'Izinkan',
    approveButton: 'Setujui',
    rejectButton: 'Tolak',
    noteButton: 'Tolak dengan catatan',
    noNoteButton: 'Tolak tanpa catatan',
    taskButton: 'Izinkan untuk tugas ini',
    planTaskButton: 'Setujui, dan izinkan kerja untuk tugas ini',
    alwaysButton: 'Izinkan selalu di workspace ini',
    grantCovers(terms, coverage) {
      if (terms.length > 1) return `“Untuk tugas ini” dan “selalu” mencakup ${coverage}.`;
      return `${terms[0] === 'task' ? '“Untuk tugas ini”' : '“Selalu”'} mencakup ${coverage}.`;
    },
    hostHoldsForSession: '“Izinkan” berlaku sampai sesi ini berakhir.',
    uselessConfigCommand: (command) =>
      md`${code(command)} ada di \`allow\` dalam config.yaml, tetapi itu tidak mengizinkan ini. Isinya harus perintah utuh yang tidak mengubah berkas, seperti \`git fetch\`.`,
    workspaceLocked: '🔒 Workspace ini terkunci. Operator bisa melanjutkan izinnya di `/grants`.',
    typeNote: '✏️ Kirim catatan untuk agen sebagai pesan berikutnya.',
    typeNoteInThread: '✏️ Kirim catatan untuk agen di thread ini.',
    replyInRoom: 'Untuk mengetik di grup, balas pesan ini.',
    mentionInRoom: 'Untuk mengetik di grup, sebut saya dalam pesan Anda.',
    allowed: (who) => md`✅ Diizinkan oleh ${who}`,
    granted(who, term, coverage) {
      const termText =
        term === 'lasting' ? 'selalu di workspace ini' : `untuk ${term === 'task' ? 'tugas' : 'sesi'} ini`;
      return md`✅ Diizinkan oleh ${who}, dan berlaku ${termText}: ${raw(coverage)}. \`/grants\` bisa mengakhirinya.`;
    },
    coveredByGrant: '✅ Tercakup oleh sebuah izin. Lihat apa yang tidak perlu kartu di `/grants`.',
    rejected: (who, note) => (note ? md`🚫 Ditolak oleh ${who}: ${shorten(note, 200)}` : md`🚫 Ditolak oleh ${who}`),
    rejectedWithoutNote: '🚫 Ditolak. Catatan tidak datang tepat waktu.',
    withdrawn: '↩️ Agen menarik permintaan ini.',
    paused:
      '⏸ Tidak ada yang menjawab tepat waktu, jadi tugas dijeda dan tugas lain bisa berjalan. Anda bisa melanjutkannya dalam 24 jam; agen akan bertanya lagi.',
    pausedForOthers:
      '⏸ Tugas dijeda dan tugas lain bisa berjalan. Anda bisa melanjutkannya dalam 24 jam; agen akan bertanya lagi.',
    reminder: (remainingMs) => `⏳ Agen masih menunggu Anda. Dalam ${duration(remainingMs, 'id')} tugas akan dijeda.`,
    readOnly: (name) => md`🚫 Ditolak, karena chat atau pengirim ini hanya-baca: ${code(name)}`,
    noDecider: (name, workspace) =>
      md`🚫 Ditolak, karena tidak ada member atau operator ${workspace} di aplikasi chat untuk memutuskannya: ${code(name)}`,
    noSecondApprover: (name, workspace) =>
      md`🚫 Ditolak, karena ini perlu orang kedua, dan \`secondApproval\` di ${workspace} tidak menyebut orang lain: ${code(name)}`,
    noConsentWithSecondTap: (agent) =>
      md`🚫 ${agent} bisa bertindak tanpa persetujuan, jadi Caraka tidak bisa meminta ketukan kedua yang diwajibkan \`secondApproval\` atau \`confirmOn\`. Pakai agen yang meminta izin dulu.`,
    noConsentForGuest: (agent) =>
      md`🚫 ${agent} bisa bertindak tanpa persetujuan, jadi tidak bisa menerima tugas dari guest. Minta operator memakai agen yang meminta izin dulu.`,
    askOnlyReads: (name) => md`🚫 Ditolak, karena tugas ini hanya membaca dan tidak mengubah apa pun: ${code(name)}`,
    doneButton: 'Selesai',
    skipButton: 'Lewati',
    howToReply: (options, isMultiSelect) => {
      if (isMultiSelect) return 'Pilih yang sesuai lalu Selesai, atau ketik jawaban sendiri.';
      return options ? 'Pilih satu, atau ketik jawaban sendiri.' : 'Ketik jawaban Anda.';
    },
    answered: (who, parts) => (parts.length ? md`✅ ${who}: ${parts.join(', ')}` : md`Dilewati oleh ${who}`),
    consent: (agent, workspace) => md`**${agent} bisa bertindak tanpa persetujuan di ${workspace}**`,
    whatConsentMeans:
      'Jika dijalankan, ia bisa mengubah berkas dan menjalankan perintah tanpa bertanya, untuk tugas Anda di sesi ini.',
    fixedButton: 'Sudah saya perbaiki',
    consented: (name) => md`✅ ${name} mengizinkannya berjalan di sesi ini.`,
    declined: (name) => md`🚫 ${name} menolaknya. Tidak ada yang dijalankan.`,
    unanswered: '⏸ Tidak ada jawaban, jadi tidak ada yang dijalankan. Lanjutkan untuk ditanya lagi.',
    markedFixed: 'Caraka kembali memercayai agen untuk meminta izin dulu, dan akan menghentikannya jika tidak.',
    noConsentInReadOnly: (agent) =>
      md`🚫 ${agent} bisa bertindak tanpa persetujuan, jadi tidak bisa menerima tugas hanya-baca.`,
  },
);
