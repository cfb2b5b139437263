import { duration, plural } from '../../../../shared/base/amounts.ts';
import { catalogue } from '../../../../shared/base/catalogue.ts';
import { chatCommand, md } from '../../../../shared/markdown/write.ts';
import { ROLE_MENTION, VIEW_ONCE } from '../../../../shared/wire/unsupported.ts';

export const intakeTexts = catalogue(
  {
    unsupported: (kind: string) => {
      if (kind === ROLE_MENTION)
        return 'Caraka cannot read what you write to the bot’s role. Send it again and mention the bot itself, or use `/task`.';
      if (kind.startsWith(VIEW_ONCE))
        return md`Caraka cannot pass on this kind of message (${kind}). Send it again with view once turned off.`;
      return md`Caraka cannot pass on this kind of message (${kind}). Send text, a photo, a file or a voice note.`;
    },
    noWords: 'Write your task in the same message. `/help` lists the commands.',
    slowDown: (limit: number) =>
      `🕓 That is more than ${plural(limit, 'message')} in a minute. The rest wait their turn, and none is lost.`,
    tooManyWaiting: (most: number) =>
      `${most} of your messages are already waiting, so further ones are refused. Send them again later.`,
    stale: (ageMs: number) =>
      `🕓 This was sent ${duration(ageMs, 'en')} ago, while Caraka was offline. Do you still want it done?`,
    runButton: 'Run it',
    dropButton: 'Drop it',
    beforeRestore: '⚠️ A backup was restored after you sent it, so it may have run already.',
    staleRun: '▶️ Running the late task.',
    staleDropped: 'The late task was dropped.',
    editTaken: '✏️ The waiting task now has your new text.',
    editTooLate: '✏️ That task is already running with the old text. Use `/steer` to correct it, or `/stop`.',
    editIgnored: '✏️ The edit changed nothing and started nothing. Send the new text as a new message.',
    editCannotMove: (workspace: string) =>
      md`✏️ An edit cannot move a task out of ${workspace}. Remove it with \`/queue\` and send it again.`,
    intro:
      'Send a task, and the coding agent on your computer does it. Before it changes anything, you get a card: a message that asks you to allow or reject it. A session is one conversation with the agent, and a workspace is a project folder. Begin with `@name` to pick a workspace.',
    roleNotes: {
      guest: 'You are a guest, so a member of the team gets those cards and decides them for you.',
      viewer: 'You are a viewer, so the agent can read and answer for you, but changes nothing.',
    },
    everydayHeading: '**Every day**',
    moreHeading: '**More**',
    operatorOnly: (name: string) =>
      md`Only the operator can use ${chatCommand(`/${name}`)}. That is the person in charge of this bot.`,
    takesNoArgument: (name: string) =>
      md`${chatCommand(`/${name}`)} takes nothing after it, so nothing was done. Send it alone.`,
  },
  {
    unsupported: (kind) => {
      if (kind === ROLE_MENTION)
        return 'Caraka tidak bisa membaca pesan untuk role bot. Kirim lagi dengan menyebut botnya langsung, atau pakai `/task`.';
      if (kind.startsWith(VIEW_ONCE))
        return md`Caraka tidak bisa meneruskan pesan jenis ini (${kind}). Kirim lagi tanpa mode sekali lihat.`;
      return md`Caraka tidak bisa meneruskan pesan jenis ini (${kind}). Kirim teks, foto, berkas, atau pesan suara.`;
    },
    noWords: 'Tulis tugas Anda di pesan yang sama. `/help` menampilkan daftar perintah.',
    slowDown: (limit) =>
      `🕓 Sudah lebih dari ${limit} pesan dalam semenit. Sisanya menunggu giliran, dan tidak ada yang hilang.`,
    tooManyWaiting: (most) =>
      `Sudah ada ${most} pesan Anda yang menunggu, jadi pesan berikutnya ditolak. Kirim lagi nanti.`,
    stale: (ageMs) => `🕓 Ini dikirim ${duration(ageMs, 'id')} lalu, saat Caraka tidak aktif. Masih ingin dikerjakan?`,
    runButton: 'Jalankan',
    dropButton: 'Batalkan',
    beforeRestore: '⚠️ Cadangan dipulihkan setelah Anda mengirimnya, jadi mungkin sudah pernah dijalankan.',
    staleRun: '▶️ Tugas yang terlambat dijalankan.',
    staleDropped: 'Tugas yang terlambat dibatalkan.',
    editTaken: '✏️ Tugas yang menunggu kini memakai teks baru Anda.',
    editTooLate: '✏️ Tugas itu sudah berjalan dengan teks lama. Pakai `/steer` untuk meralatnya, atau `/stop`.',
    editIgnored: '✏️ Suntingan itu tidak mengubah atau memulai apa pun. Kirim teks barunya sebagai pesan baru.',
    editCannotMove: (workspace) =>
      md`✏️ Suntingan tidak bisa memindahkan tugas dari ${workspace}. Hapus lewat \`/queue\` lalu kirim lagi.`,
    intro:
      'Kirim tugas, dan agen koding di komputer Anda mengerjakannya. Sebelum ia mengubah apa pun, Anda mendapat kartu: pesan yang meminta Anda mengizinkan atau menolaknya. Sesi adalah satu percakapan dengan agen, dan workspace adalah folder proyek. Awali dengan `@nama` untuk memilih workspace.',
    roleNotes: {
      guest: 'Anda guest, jadi kartu itu diterima dan diputuskan oleh member tim.',
      viewer: 'Anda viewer, jadi agen bisa membaca dan menjawab untuk Anda, tetapi tidak mengubah apa pun.',
    },
    everydayHeading: '**Sehari-hari**',
    moreHeading: '**Lainnya**',
    operatorOnly: (name) =>
      md`Hanya operator yang bisa memakai ${chatCommand(`/${name}`)}. Operator adalah pengelola bot ini.`,
    takesNoArgument: (name) =>
      md`${chatCommand(`/${name}`)} tidak menerima apa pun sesudahnya, jadi tidak ada yang dilakukan. Kirim perintahnya saja.`,
  },
);
