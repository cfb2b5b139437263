import { plural } from '../../../../shared/base/amounts.ts';
import { catalogue } from '../../../../shared/base/catalogue.ts';

export const undoTexts = catalogue(
  {
    files: (count: number) => `**Restores ${plural(count, 'file')}:**`,
    actions: { revert: '', recreate: ' (comes back)', delete: ' (is deleted)' },
    commits: (count: number) => `**Takes back ${plural(count, 'local commit')}:**`,
    refs: (_count: number) => '**Resets in git:**',
    repositories: (_count: number) => '**Restores whole git folders:**',
    index: 'What was staged is restored.',
    stash: 'The stash is restored.',
    more: (count: number) => `and ${count} more`,
    cannotRestore: '**Cannot restore** files that git ignores, pushed commits, or anything outside the workspace.',
    pushed: (_count: number) => 'Already pushed, so these commits stay:',
    ignored: (_count: number) => 'Ignored or moved in from elsewhere, so these stay as they are now:',
    skipped: (_count: number) => 'Too large or unreadable, so these stay as they are now:',
    shared: (_count: number) => 'Other work may have changed these too, so they stay as they are now:',
    folderShared:
      "⚠️ Another workspace's agent was working in this folder at the same time. Its edits here are undone too.",
    collision: (_count: number) => 'Nothing was changed, because that would overwrite later changes to:',
    afterCollision:
      'If later tasks made them, undo those too, as in `/undo 2`. If you made them, set them aside and try again.',
    empty: 'There is nothing left to restore. To go further back, send a larger number, as in `/undo 2`.',
    restOfTurnStays: "The task's other files stay as they are, and so do its commits and what is staged.",
    afterFileCollision: 'If a later task made them, undo that first. If you made them, set them aside and try again.',
    emptyFile: 'There is nothing to restore in that file.',
    noSuchFile: (path: string) => `That task did not change ${path}, so nothing was undone.`,
    changedFiles: 'It changed:',
    severalFiles: (path: string) => `That task changed more than one ${path}, so nothing was undone:`,
    nameOneFile: "Send `/undo` with one file's path, or by itself for the whole task.",
    fileUndone: (path: string) => `${path} is as it was before the task.`,
    busy: 'An agent is working in this folder, so nothing was changed. Wait for it or `/stop` it, then try again.',
    failed: (why: string) => `That could not be undone. ${why}`,
    failedPartway: (why: string) =>
      `⚠️ That failed, and only part of it may have been done. ${why}\n\nOnce that is fixed, send the command again to do the rest.`,
    undone: (files: number, commits: number) =>
      `${files ? plural(files, 'file') : 'git'} restored${commits ? `, ${plural(commits, 'commit')} taken back` : ''}.`,
  },
  {
    files: (count) => `**Memulihkan ${count} berkas:**`,
    actions: { revert: '', recreate: ' (kembali ada)', delete: ' (dihapus)' },
    commits: (count) => `**Menarik ${count} commit lokal:**`,
    refs: () => '**Dikembalikan di git:**',
    repositories: () => '**Memulihkan seluruh folder git:**',
    index: 'Isi staging dipulihkan.',
    stash: 'Stash dipulihkan.',
    more: (count) => `dan ${count} lainnya`,
    cannotRestore:
      '**Tidak bisa memulihkan** berkas yang diabaikan git, commit yang sudah di-push, atau apa pun di luar workspace.',
    pushed: () => 'Sudah di-push, jadi commit ini tetap ada:',
    ignored: () => 'Diabaikan git atau dipindahkan dari tempat lain, jadi tetap seperti sekarang:',
    skipped: () => 'Terlalu besar atau tidak terbaca, jadi tetap seperti sekarang:',
    shared: () => 'Mungkin diubah juga oleh pekerjaan lain, jadi tetap seperti sekarang:',
    folderShared: '⚠️ Agen workspace lain bekerja di folder ini pada saat yang sama. Suntingannya di sini ikut hilang.',
    collision: () => 'Tidak ada yang diubah, karena itu akan menimpa perubahan yang lebih baru pada:',
    afterCollision:
      'Jika itu dari tugas sesudahnya, urungkan juga, misalnya `/undo 2`. Jika itu dari Anda, sisihkan dulu lalu coba lagi.',
    empty:
      'Tidak ada lagi yang perlu dipulihkan. Untuk mundur lebih jauh, kirim angka yang lebih besar, misalnya `/undo 2`.',
    restOfTurnStays: 'Berkas lain dari tugas itu tetap seperti sekarang, begitu juga commit dan isi staging-nya.',
    afterFileCollision:
      'Jika itu dari tugas sesudahnya, urungkan itu dulu. Jika itu dari Anda, sisihkan dulu lalu coba lagi.',
    emptyFile: 'Tidak ada yang perlu dipulihkan pada berkas itu.',
    noSuchFile: (path) => `Tugas itu tidak mengubah ${path}, jadi tidak ada yang diurungkan.`,
    changedFiles: 'Yang diubahnya:',
    severalFiles: (path) => `Tugas itu mengubah lebih dari satu ${path}, jadi tidak ada yang diurungkan:`,
    nameOneFile: 'Kirim `/undo` dengan path satu berkas, atau tanpa tambahan untuk seluruh tugas.',
    fileUndone: (path) => `${path} kembali seperti sebelum tugas itu.`,
    busy: 'Ada agen yang sedang bekerja di folder ini, jadi tidak ada yang diubah. Tunggu atau `/stop` dulu, lalu coba lagi.',
    failed: (why) => `Itu tidak bisa diurungkan. ${why}`,
    failedPartway: (why) =>
      `⚠️ Itu gagal, dan mungkin baru sebagian yang dikerjakan. ${why}\n\nSetelah itu diperbaiki, kirim lagi perintahnya untuk mengerjakan sisanya.`,
    undone: (files, commits) =>
      `${files ? `${files} berkas` : 'git'} dipulihkan${commits ? `, ${commits} commit ditarik` : ''}.`,
  },
);
