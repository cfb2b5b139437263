// What the runner says about a workspace's files and changes, and about voice notes.
import { code, fence, md, paragraphs, shorten } from '../../../shared/markdown/write.ts';
import { catalogue } from '../../../shared/base/catalogue.ts';

const revision = (typed: string) => code(shorten(typed, 80));

type Refusal = (path: string, megabytes: number) => string;
type Refused =
  'outside' | 'credential' | 'git' | 'secret' | 'missing' | 'unreadable' | 'folder' | 'special' | 'empty' | 'large';

export const exportTexts = catalogue<{ redacted: string; refused: Record<Refused, Refusal> }>(
  {
    redacted: 'Secrets in this copy were replaced with `[redacted]`. Nothing on your computer was changed.',
    refused: {
      outside: (path) =>
        md`${code(path)} does not lead to a file inside the workspace, and only those are sent. Check the path, or ask the agent to copy the file in.`,
      credential: (path) => md`${code(path)} holds credentials, so it is never sent. Open it on your computer.`,
      git: (path) => md`${code(path)} is part of git’s own data, which is never sent. Use /diff to see the changes.`,
      secret: (path) =>
        md`${code(path)} seems to hold a secret, which cannot be taken out of this kind of file. Open it on your computer, or ask the agent for a plain-text copy.`,
      missing: (path) =>
        md`There is no ${code(path)} in the workspace. Give the path from the workspace’s folder, such as \`/file src/app.ts\`.`,
      unreadable: (path) => md`Caraka cannot read ${code(path)}. Check its permissions on your computer.`,
      folder: (path) => md`${code(path)} is a folder. Name one file in it.`,
      special: (path) => md`${code(path)} is a pipe or a device. Name a regular file.`,
      empty: (path) => md`${code(path)} is empty, so there is nothing to send.`,
      large: (path, megabytes) =>
        md`${code(path)} is over the limit of ${megabytes} MB. Ask the agent to save the part that you need as a smaller file.`,
    },
  },
  {
    redacted: 'Rahasia dalam salinan ini diganti dengan `[redacted]`. Tidak ada yang diubah di komputer Anda.',
    refused: {
      outside: (path) =>
        md`${code(path)} tidak mengarah ke berkas di dalam workspace, jadi tidak dikirim. Periksa path-nya, atau minta agen menyalin berkasnya ke workspace.`,
      credential: (path) => md`${code(path)} berisi kredensial, jadi tidak pernah dikirim. Bukalah di komputer Anda.`,
      git: (path) =>
        md`${code(path)} adalah data internal git, yang tidak pernah dikirim. Gunakan /diff untuk melihat perubahan.`,
      secret: (path) =>
        md`${code(path)} tampaknya memuat rahasia yang tidak bisa dihapus dari berkas jenis ini. Bukalah di komputer Anda, atau minta agen membuat salinan teks biasa.`,
      missing: (path) =>
        md`Tidak ada ${code(path)} di workspace. Tulis path dari folder workspace, misalnya \`/file src/app.ts\`.`,
      unreadable: (path) => md`Caraka tidak bisa membaca ${code(path)}. Periksa izin berkasnya di komputer Anda.`,
      folder: (path) => md`${code(path)} adalah folder. Sebutkan satu berkas di dalamnya.`,
      special: (path) => md`${code(path)} adalah pipe atau perangkat. Sebutkan berkas biasa.`,
      empty: (path) => md`${code(path)} kosong, jadi tidak ada yang bisa dikirim.`,
      large: (path, megabytes) =>
        md`${code(path)} melebihi batas ${megabytes} MB. Minta agen menyimpan bagian yang Anda perlukan sebagai berkas yang lebih kecil.`,
    },
  },
);

export const diffTexts = catalogue(
  {
    none: 'No changes since the last commit.',
    noneSince: (typed: string) => md`No changes since ${revision(typed)}.`,
    comparedWith: (typed: string) => md`Compared with ${revision(typed)}:`,
    unknownRevision: (typed: string) =>
      md`${revision(typed)} is not a commit, branch or tag in this repository. Name one, as in \`/diff HEAD~1\`, or send /diff alone for the uncommitted changes.`,
    heading: (files: number, added: number, removed: number) =>
      `**${files} ${files === 1 ? 'file' : 'files'} changed**, +${added} −${removed}`,
    added: 'new',
    deleted: 'deleted',
    more: (count: number) => `and ${count} more`,
    leftOut: 'Left out of the patch:',
    linkTo: (target: string) => `a link to ${target}`,
    omitted: {
      credential: () => 'credentials',
      secret: () => 'holds a secret',
      special: () => 'a link or a repository of its own',
      repository: () => 'a submodule or a repository of its own',
      binary: () => 'binary',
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
    noneSince: (typed) => md`Tidak ada perubahan sejak ${revision(typed)}.`,
    comparedWith: (typed) => md`Dibandingkan dengan ${revision(typed)}:`,
    unknownRevision: (typed) =>
      md`${revision(typed)} bukan commit, branch, atau tag di repositori ini. Sebutkan salah satunya, misalnya \`/diff HEAD~1\`, atau kirim /diff saja untuk perubahan yang belum di-commit.`,
    heading: (files, added, removed) => `**${files} berkas berubah**, +${added} −${removed}`,
    added: 'baru',
    deleted: 'dihapus',
    more: (count) => `dan ${count} lainnya`,
    leftOut: 'Tidak disertakan dalam patch:',
    linkTo: (target) => `tautan ke ${target}`,
    omitted: {
      credential: () => 'kredensial',
      secret: () => 'memuat rahasia',
      special: () => 'tautan atau repositori tersendiri',
      repository: () => 'submodule atau repositori tersendiri',
      binary: () => 'biner',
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

const VOICE_EXAMPLE = fence('voice:\n  command: [~/bin/transcribe, "{file}"]', 'yaml');

export const voiceTexts = catalogue(
  {
    notSetUp: paragraphs(
      'Voice notes need a transcriber on your computer. Name one in `config.yaml` and restart Caraka:',
      VOICE_EXAMPLE,
      'Caraka’s `docs/files.md` has a ready script for whisper.cpp. Until then, please type your message.',
    ),
    cannotStart: (program: string) =>
      md`The transcriber ${code(program)} could not be started. In \`voice.command\`, give its full path first and each argument as an item of its own.`,
    failed: (program: string, why: string) =>
      md`The transcriber ${code(program)} failed: ${code(why)} Try \`voice.command\` on an Ogg/Opus file on your computer, or type your message.`,
    tooSlow: (minutes: number) =>
      `Transcribing took more than ${minutes} minutes and was stopped. Send a shorter note, or use a smaller model.`,
    tooLong: 'The transcriber printed too much. Make `voice.command` print only the transcript.',
    silent:
      'The transcriber found no words in that recording. Try again or type your message. If it always happens, the recording may need converting first: see `docs/files.md`.',
  },
  {
    notSetUp: paragraphs(
      'Pesan suara memerlukan program transkripsi di komputer Anda. Tuliskan di `config.yaml`, lalu mulai ulang Caraka:',
      VOICE_EXAMPLE,
      'Skrip siap pakai untuk whisper.cpp ada di `docs/files.md` milik Caraka. Sementara itu, silakan ketik pesan Anda.',
    ),
    cannotStart: (program) =>
      md`Program transkripsi ${code(program)} tidak bisa dijalankan. Di \`voice.command\`, tulis path lengkapnya lebih dulu, lalu tiap argumen sebagai butir tersendiri.`,
    failed: (program, why) =>
      md`Program transkripsi ${code(program)} gagal: ${code(why)} Coba \`voice.command\` pada berkas Ogg/Opus di komputer Anda, atau ketik pesan Anda.`,
    tooSlow: (minutes) =>
      `Transkripsi berjalan lebih dari ${minutes} menit dan dihentikan. Kirim pesan yang lebih pendek, atau gunakan model yang lebih kecil.`,
    tooLong: 'Keluaran program transkripsi terlalu panjang. Atur agar `voice.command` hanya mencetak transkripnya.',
    silent:
      'Program transkripsi tidak menemukan kata dalam rekaman itu. Coba lagi atau ketik pesan Anda. Jika selalu begini, rekamannya mungkin perlu dikonversi dulu: lihat `docs/files.md`.',
  },
);
