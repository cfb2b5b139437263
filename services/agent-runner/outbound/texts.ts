// Markdown texts for the summary of a diff, and for what a change leaves out.

import { catalogue } from '../../../shared/base/catalogue.ts';
import { code, md, shorten } from '../../../shared/markdown/write.ts';

/** Formats a revision that the user typed as short inline code. */
const formatRevision = (typed: string) => code(shorten(typed, 80));

export const diffTexts = catalogue(
  {
    none: 'No changes since the last commit.',
    noneSince: (typed: string) => md`No changes since ${formatRevision(typed)}.`,
    comparedWith: (typed: string) => md`Compared with ${formatRevision(typed)}:`,
    sinceBranching: (typed: string) => md`Changes since this branch left ${formatRevision(typed)}:`,
    noFilesInTurn: 'That task changed no file. Only git changed, such as a commit or a branch.',
    turnNotShown: (why: string) => `That task's changes cannot be shown. ${why}`,
    unknownRevision: (typed: string) =>
      md`${formatRevision(typed)} is not a commit, branch or tag in this repository. Name one, as in \`/diff HEAD~1\`, or send \`/diff last\` for the last task.`,
    heading: (files: number, added: number, removed: number) =>
      `**${files} ${files === 1 ? 'file' : 'files'} changed**, +${added} −${removed}`,
    added: 'new',
    deleted: 'deleted',
    more: (count: number) => `and ${count} more`,
    leftOut: 'Left out of the patch:',
    madeExecutable: 'This file was made executable.',
    madeNotExecutable: 'This file is no longer executable.',
    secretsHidden: 'Secrets in this file are shown as [redacted].',
    linkTo: (target: string) => `a link to ${target}`,
    omitted: {
      credential: () => 'credentials',
      secret: () => 'holds a secret',
      special: () => 'a link or a repository of its own',
      repository: () => 'a submodule or a repository of its own',
      binary: () => 'binary',
      unknown: () => 'not part of this change',
      unread: () => 'too large, one of too many, or unreadable',
      large: (megabytes: number) => `past the limit of ${megabytes} MB`,
    },
    ignoredFolder:
      'This workspace is inside a git repository that ignores it, so git cannot tell what changed. Ask the agent to run `git init` here and commit, or get one file with /file.',
    noRepository:
      'This workspace is not in a git repository, so there is nothing to compare with. Ask the agent to run `git init`, or get one file with /file.',
    failed: {
      missing: () => '/diff needs git 2.31 or later. Install it on your computer, then restart Caraka.',
      'too-large': () =>
        'The changes are too large to show. Add generated files to `.gitignore`, or get one file with /file.',
      'too-slow': () => 'Git took more than a minute. Add generated folders to `.gitignore` and try again.',
      refused: (message: string) =>
        md`Git could not read the changes: ${code(message)} Run \`git status\` in the workspace to see what to fix.`,
    },
  },
  {
    none: 'Tidak ada perubahan sejak commit terakhir.',
    noneSince: (typed) => md`Tidak ada perubahan sejak ${formatRevision(typed)}.`,
    comparedWith: (typed) => md`Dibandingkan dengan ${formatRevision(typed)}:`,
    sinceBranching: (typed) => md`Perubahan sejak branch ini berpisah dari ${formatRevision(typed)}:`,
    noFilesInTurn: 'Tugas itu tidak mengubah berkas. Hanya git yang berubah, misalnya commit atau branch.',
    turnNotShown: (why) => `Perubahan dari tugas itu tidak bisa ditampilkan. ${why}`,
    unknownRevision: (typed) =>
      md`${formatRevision(typed)} bukan commit, branch, atau tag di repositori ini. Sebutkan salah satunya, misalnya \`/diff HEAD~1\`, atau kirim \`/diff last\` untuk tugas terakhir.`,
    heading: (files, added, removed) => `**${files} berkas berubah**, +${added} −${removed}`,
    added: 'baru',
    deleted: 'dihapus',
    more: (count) => `dan ${count} lainnya`,
    leftOut: 'Tidak disertakan dalam patch:',
    madeExecutable: 'Berkas ini dijadikan executable.',
    madeNotExecutable: 'Berkas ini tidak lagi executable.',
    secretsHidden: 'Rahasia dalam berkas ini ditampilkan sebagai [redacted].',
    linkTo: (target) => `tautan ke ${target}`,
    omitted: {
      credential: () => 'kredensial',
      secret: () => 'memuat rahasia',
      special: () => 'tautan atau repositori tersendiri',
      repository: () => 'submodule atau repositori tersendiri',
      binary: () => 'biner',
      unknown: () => 'bukan bagian dari perubahan ini',
      unread: () => 'terlalu besar, terlalu banyak, atau tidak terbaca',
      large: (megabytes) => `melewati batas ${megabytes} MB`,
    },
    ignoredFolder:
      'Workspace ini berada di dalam repositori git yang mengabaikannya, jadi git tidak tahu apa yang berubah. Minta agen menjalankan `git init` di sini lalu commit, atau ambil satu berkas dengan /file.',
    noRepository:
      'Workspace ini tidak berada dalam repositori git, jadi tidak ada pembandingnya. Minta agen menjalankan `git init`, atau ambil satu berkas dengan /file.',
    failed: {
      missing: () =>
        '/diff memerlukan git 2.31 atau yang lebih baru. Pasang di komputer Anda, lalu mulai ulang Caraka.',
      'too-large': () =>
        'Perubahannya terlalu besar untuk ditampilkan. Tambahkan berkas hasil build ke `.gitignore`, atau ambil satu berkas dengan /file.',
      'too-slow': () =>
        'Git berjalan lebih dari satu menit. Tambahkan folder hasil build ke `.gitignore`, lalu coba lagi.',
      refused: (message) =>
        md`Git tidak bisa membaca perubahan: ${code(message)} Jalankan \`git status\` di workspace untuk melihat apa yang perlu diperbaiki.`,
    },
  },
);
