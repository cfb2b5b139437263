import { catalogue } from '../../../../shared/base/catalogue.ts';
import { FORK_RECOVERY_DAYS } from '../../../../shared/base/forks.ts';
import { code, lines, md, paragraphs, shorten } from '../../../../shared/markdown/write.ts';

const MAX_LISTED_FILES = 10;

const bulletList = (fileNames: string[]) =>
  lines(
    ...fileNames.slice(0, MAX_LISTED_FILES).map((name) => md`- ${code(shorten(name, 160))}`),
    fileNames.length > MAX_LISTED_FILES && `- … (+${fileNames.length - MAX_LISTED_FILES})`,
  );

export const forkTexts = catalogue(
  {
    noCommit: 'A fork needs a git repository with at least one commit. Make one, or send the task without /fork.',
    ignoredFolder:
      'This workspace is inside a git repository that ignores it, so a fork would have none of its files. Ask the agent to run `git init` here and commit, or send the task without /fork.',
    unseen: (files: number) =>
      `⚠️ **Merge also takes ${files === 1 ? '1 file' : `${files} files`} whose content is not shown**, named below after a \`#\`.`,
    willRefuse: (why: string, fileNames: string[]) =>
      paragraphs(`⚠️ **Merge will refuse.** ${why}`, bulletList(fileNames)),
    ignored: (fileNames: string[]) =>
      paragraphs(
        `Git ignores these, so they are not merged. They are kept for ${FORK_RECOVERY_DAYS} days after the fork ends:`,
        bulletList(fileNames),
      ),
    becauseOfFiles: (why: string, fileNames: string[]) => paragraphs(why, bulletList(fileNames)),
    tooMuchToCopy: (files: number, gigabytes: number) =>
      `\`copyToForks\` in the config matches more than ${files} files or ${gigabytes} GB. List less there.`,
    notCopied: (path: string, why: string) =>
      md`${code(path)} could not be copied into the fork (${why}). Check that file, or take it out of \`copyToForks\` in the config.`,
    mainBusy: 'A task is running in the main workspace. Wait until it is done.',
    outdated: 'This fork has changed since its card was made. Send `/merge` in its session for a new card.',
    diskFull: 'The disk is full, or cannot be written to. Free some space.',
    notPutBack: (why: string) =>
      md`The merge stopped half-way, and the main checkout could not be restored yet: ${code(why)} Fix that, then send /merge, which restores it first.`,
    detached: 'The main checkout is on no branch. Ask the agent in the main workspace to switch to one.',
    oldGit:
      'The branch has newer commits, and merging with them needs git 2.38 or later. Update git on the computer, or choose Keep as a branch.',
    obstacles: {
      conflict: (branch: string, _folder: string) => md`These files conflict with newer commits on ${code(branch)}:`,
      dirty: (_branch: string, _folder: string) => 'The main checkout has uncommitted changes. Commit or stash them:',
      untracked: (_branch: string, _folder: string) => 'It would overwrite these in the main checkout. Move them away:',
      unfinished: (_branch: string, _folder: string) =>
        'The fork is in the middle of a merge or a rebase, so these files are not ready. Have the agent finish it:',
      unread: (_branch: string, _folder: string) =>
        'These are too large, too many or unreadable, and would be lost. Have the agent commit, ignore or delete them:',
      nested: (_branch: string, _folder: string) =>
        'Each of these is a submodule or a repository of its own, with work that a merge cannot carry over. Have the agent push that work from a submodule, move the files into this repository, or undo it:',
      home: (_branch: string, _folder: string) =>
        "These would land in Caraka's own folder. Have the agent delete them:",
      filtered: (_branch: string, folder: string) =>
        md`These need a git filter such as LFS, which Caraka never runs. Undo them, or commit in ${code(folder)} and merge at your desk:`,
    },
    noMain: (path: string) => md`${code(path)} is no longer the top of the repository that this fork came from.`,
    gitFailed: (message: string) => md`Git refused: ${code(message)} Fix that, then try again.`,
  },
  {
    noCommit:
      'Fork memerlukan repositori git dengan setidaknya satu commit. Buat dulu, atau kirim tugasnya tanpa /fork.',
    ignoredFolder:
      'Workspace ini berada di dalam repositori git yang mengabaikannya, jadi fork tidak akan memuat berkasnya. Minta agen menjalankan `git init` di sini lalu commit, atau kirim tugasnya tanpa /fork.',
    unseen: (files) =>
      `⚠️ **Ada ${files} berkas yang isinya tidak ditampilkan tetapi ikut digabungkan.** Namanya ada di bawah, setelah tanda \`#\`.`,
    willRefuse: (why, fileNames) => paragraphs(`⚠️ **Penggabungan akan ditolak.** ${why}`, bulletList(fileNames)),
    ignored: (fileNames) =>
      paragraphs(
        `Berkas berikut diabaikan git, jadi tidak digabungkan. Semuanya disimpan ${FORK_RECOVERY_DAYS} hari setelah fork berakhir:`,
        bulletList(fileNames),
      ),
    becauseOfFiles: (why, fileNames) => paragraphs(why, bulletList(fileNames)),
    tooMuchToCopy: (files, gigabytes) =>
      `\`copyToForks\` di config mencakup lebih dari ${files} berkas atau ${gigabytes} GB. Kurangi daftarnya.`,
    notCopied: (path, why) =>
      md`${code(path)} tidak bisa disalin ke fork (${why}). Periksa berkas itu, atau keluarkan dari \`copyToForks\` di config.`,
    mainBusy: 'Ada tugas yang berjalan di workspace utama. Tunggu sampai selesai.',
    outdated: 'Fork ini sudah berubah sejak kartunya dibuat. Kirim `/merge` di sesinya untuk kartu yang baru.',
    diskFull: 'Disk penuh atau tidak bisa ditulisi. Kosongkan sebagian ruangnya.',
    notPutBack: (why) =>
      md`Penggabungan terhenti di tengah jalan, dan checkout utama belum bisa dipulihkan: ${code(why)} Perbaiki dulu, lalu kirim /merge, yang akan memulihkannya lebih dulu.`,
    detached: 'Checkout utama tidak berada di branch mana pun. Minta agen di workspace utama pindah ke sebuah branch.',
    oldGit:
      'Branch punya commit yang lebih baru, dan menggabungkannya memerlukan git 2.38 atau lebih baru. Perbarui git di komputer, atau pilih Simpan sebagai branch.',
    obstacles: {
      conflict: (branch) => md`Berkas berikut berkonflik dengan commit yang lebih baru di ${code(branch)}:`,
      dirty: () => 'Checkout utama punya perubahan yang belum di-commit. Commit atau stash dulu:',
      untracked: () => 'Berkas berikut di checkout utama akan tertimpa. Pindahkan dulu:',
      unfinished: () =>
        'Fork ini sedang di tengah merge atau rebase, jadi berkas berikut belum siap. Minta agen menyelesaikannya:',
      unread: () =>
        'Berkas berikut terlalu besar, terlalu banyak, atau tidak terbaca, dan akan hilang. Minta agen meng-commit, mengabaikan, atau menghapusnya:',
      nested: () =>
        'Folder berikut adalah submodule atau repositori tersendiri, dan pekerjaan di dalamnya tidak bisa ikut digabungkan. Minta agen mem-push pekerjaan itu dari submodule, memindahkan berkasnya ke repositori ini, atau membatalkannya:',
      home: () => 'Berkas berikut akan masuk ke folder milik Caraka. Minta agen menghapusnya:',
      filtered: (_branch, folder) =>
        md`Berkas berikut memerlukan filter git seperti LFS, yang tidak pernah dijalankan Caraka. Batalkan perubahannya, atau commit di ${code(folder)} lalu gabungkan dari komputer Anda:`,
    },
    noMain: (path) => md`${code(path)} bukan lagi akar repositori asal fork ini.`,
    gitFailed: (message) => md`Git menolak: ${code(message)} Perbaiki dulu, lalu coba lagi.`,
  },
);
