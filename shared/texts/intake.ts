import { code, md, paragraphs } from '../markdown/write.ts';
import { ROLE_MENTION, VIEW_ONCE } from '../unsupported.ts';
import { duration, plural } from './amounts.ts';
import { catalogue } from './catalogue.ts';

export const intakeTexts = catalogue(
  {
    bug: 'Caraka could not handle that, and nothing was run. Try again; `caraka ctl logs` has the details.',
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
    queueFull: (workspace: string) =>
      md`The queue for ${workspace} is full, so this task was not taken. Send it again later, or make room with \`/queue\`.`,
    whichWorkspace: 'Which workspace is this for? Next time you can begin with `@name`.',
    workspacePicked: (workspace: string) => md`📁 New tasks here go to **${workspace}**.`,
    unknownName: {
      mistyped: (word: string) => md`There is no workspace ${code(word)} here. Where should this go?`,
      notLoaded: (word: string) =>
        md`${code(word)} is in the config, but Caraka has not been restarted since it was added. Restart Caraka and try again, or pick another workspace.`,
      configUnreadable: (word: string) =>
        md`Caraka knows no workspace ${code(word)}, and the config has an error that \`caraka doctor\` can show. Where should this go?`,
    },
    tryAgainButton: 'Try again',
    asTextButton: (word: string) => `Keep @${word} as text`,
    cancelButton: 'Cancel',
    sentAgain: '▶️ Trying again.',
    sentAsText: '▶️ Sent as you wrote it.',
    notSent: 'Cancelled. Nothing was run.',
    pickedElsewhere: (picked: string, here: string) =>
      md`📁 New sessions go to **${picked}**. This topic stays with **${here}**.`,
    stale: (ageMs: number) =>
      `🕓 This was sent ${duration(ageMs, 'en')} ago, while Caraka was away. Do you still want it done?`,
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
    serveRoom: (title: string, id: string, who?: string) =>
      paragraphs(
        md`**Serve the group ${title}?**`,
        who && md`${who} wrote to Caraka there (${code(id)}).`,
        'Every member will see cards, paths and output. Only the people on your allowlist can send tasks, and each decides only their own cards.',
      ),
    roomWorkspaces: (slugs: string[]) =>
      slugs.length ? md`It may use: **${slugs.join(', ')}**.` : 'Tick the workspaces that it may use.',
    pickFirst: '⚠️ Tick at least one workspace first.',
    moreButton: 'More workspaces',
    serveButton: 'Serve it',
    ignoreButton: 'Not now',
    roomServed: (title: string, slugs: string[]) =>
      md`✅ The group ${title} is now served, in **${slugs.join(', ')}**.`,
    roomDeclined: (title: string) => md`The group ${title} is not served.`,
    roomGreeting: (slugs: string[]) =>
      md`Caraka now serves this group, in **${slugs.join(', ')}**. It answers commands, mentions and replies to itself. Send your task again.`,
    whichRoom: 'Which group should Caraka stop serving? Its tasks are stopped.',
    whichRoomOrWorkspaces:
      'Change the workspaces of a group, or stop serving it? Tasks that it may no longer run are stopped.',
    leaveButton: (title: string) => `Stop serving ${title}`,
    workspacesButton: (title: string) => `Workspaces of ${title}`,
    pickInOwnChat: (title: string) =>
      md`The workspaces of ${title} are picked on a card in the operator's direct chat.`,
    roomRebound: (slugs: string[]) => md`From now on this group may use: **${slugs.join(', ')}**.`,
    roomUnchanged: (title: string) => md`Nothing has changed for the group ${title}.`,
    roomHasNoWorkspace:
      'This group has no workspace yet, so nothing was done. The operator has a card to pick some, in their direct chat with Caraka.',
    noRooms:
      'No group here was confirmed by a card. To stop serving one that `allowChats` lists, take it out of the config.',
    roomFarewell: 'Caraka no longer serves this group.',
    roomMoved: (from: string, to: string) =>
      md`This read-only group has a new id. To go on, replace ${code(from)} with ${code(to)} in the config and restart Caraka.`,
  },
  {
    bug: 'Caraka tidak bisa memprosesnya, dan tidak ada yang dijalankan. Coba lagi; rinciannya ada di `caraka ctl logs`.',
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
    queueFull: (workspace) =>
      md`Antrean ${workspace} penuh, jadi tugas ini tidak diterima. Kirim lagi nanti, atau kosongkan lewat \`/queue\`.`,
    whichWorkspace: 'Untuk workspace yang mana? Lain kali Anda bisa mengawali dengan `@nama`.',
    workspacePicked: (workspace) => md`📁 Tugas baru di sini masuk ke **${workspace}**.`,
    unknownName: {
      mistyped: (word) => md`Tidak ada workspace ${code(word)} di sini. Ini untuk yang mana?`,
      notLoaded: (word) =>
        md`${code(word)} ada di config, tetapi Caraka belum dimulai ulang sejak ditambahkan. Mulai ulang Caraka lalu coba lagi, atau pilih workspace lain.`,
      configUnreadable: (word) =>
        md`Caraka tidak mengenal workspace ${code(word)}, dan config berisi kesalahan yang bisa ditunjukkan \`caraka doctor\`. Ini untuk yang mana?`,
    },
    tryAgainButton: 'Coba lagi',
    asTextButton: (word) => `Biarkan @${word} sebagai teks`,
    cancelButton: 'Batal',
    sentAgain: '▶️ Mencoba lagi.',
    sentAsText: '▶️ Dikirim seperti yang Anda tulis.',
    notSent: 'Dibatalkan. Tidak ada yang dijalankan.',
    pickedElsewhere: (picked, here) => md`📁 Sesi baru masuk ke **${picked}**. Topik ini tetap di **${here}**.`,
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
    serveRoom: (title, id, who) =>
      paragraphs(
        md`**Layani grup ${title}?**`,
        who && md`${who} menulis kepada Caraka di sana (${code(id)}).`,
        'Semua anggota akan melihat kartu, path, dan keluaran. Hanya orang di daftar izin Anda yang bisa mengirim tugas, dan masing-masing hanya memutuskan kartunya sendiri.',
      ),
    roomWorkspaces: (slugs) =>
      slugs.length ? md`Grup ini boleh memakai: **${slugs.join(', ')}**.` : 'Centang workspace yang boleh dipakainya.',
    pickFirst: '⚠️ Centang setidaknya satu workspace dulu.',
    moreButton: 'Workspace lainnya',
    serveButton: 'Layani',
    ignoreButton: 'Jangan dulu',
    roomServed: (title, slugs) => md`✅ Grup ${title} kini dilayani, di **${slugs.join(', ')}**.`,
    roomDeclined: (title) => md`Grup ${title} tidak dilayani.`,
    roomGreeting: (slugs) =>
      md`Caraka kini melayani grup ini, di **${slugs.join(', ')}**. Ia menjawab perintah, sebutan, dan balasan kepadanya. Kirim lagi tugas Anda.`,
    whichRoom: 'Grup mana yang tidak perlu dilayani lagi? Tugas-tugasnya akan dihentikan.',
    whichRoomOrWorkspaces:
      'Ubah workspace sebuah grup, atau berhenti melayaninya? Tugas yang tidak lagi diizinkan akan dihentikan.',
    leaveButton: (title) => `Berhenti melayani ${title}`,
    workspacesButton: (title) => `Workspace ${title}`,
    pickInOwnChat: (title) => md`Workspace untuk ${title} dipilih lewat kartu di chat pribadi operator.`,
    roomRebound: (slugs) => md`Mulai sekarang grup ini boleh memakai: **${slugs.join(', ')}**.`,
    roomUnchanged: (title) => md`Tidak ada yang berubah untuk grup ${title}.`,
    roomHasNoWorkspace:
      'Grup ini belum punya workspace, jadi tidak ada yang dikerjakan. Operator mendapat kartu untuk memilihnya, di chat pribadinya dengan Caraka.',
    noRooms: 'Tidak ada grup yang dikonfirmasi lewat kartu di sini. Untuk grup di `allowChats`, hapus dari config.',
    roomFarewell: 'Caraka tidak lagi melayani grup ini.',
    roomMoved: (from, to) =>
      md`Grup hanya-baca ini punya id baru. Untuk melanjutkan, ganti ${code(from)} dengan ${code(to)} di config lalu mulai ulang Caraka.`,
  },
);
