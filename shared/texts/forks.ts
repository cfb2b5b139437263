import { KEPT_DAYS } from '../forks.ts';
import { code, lines, md, paragraphs, shorten } from '../markdown/write.ts';
import { catalogue } from './catalogue.ts';

const MOST_LISTED = 10;

const list = (names: string[]) =>
  lines(
    ...names.slice(0, MOST_LISTED).map((name) => md`- ${code(shorten(name, 160))}`),
    names.length > MOST_LISTED && `- … (+${names.length - MOST_LISTED})`,
  );

export const forkTexts = catalogue(
  {
    readOnly: 'This chat is read-only, so it cannot start, merge or discard a fork.',
    noTask: 'Say what the fork should do: `/fork fix the login page`.',
    tooMany: (workspace: string, most: number) =>
      md`**${workspace}** is at its limit of forks (${most}). Merge or discard one first: find it with /sessions, then send /merge.`,
    noCommit: 'A fork needs a git repository with at least one commit. Make one, or send the task without /fork.',
    ignoredFolder:
      'This workspace is inside a git repository that ignores it, so a fork would have none of its files. Ask the agent to run `git init` here and commit, or send the task without /fork.',
    opened: (branch: string) => md`Forked from the last commit, on the branch ${code(branch)}.`,
    wayBack: (workspace: string) =>
      md`Your messages now go to this fork. ${code(`@${workspace}`)} leaves it, and /sessions brings you back.`,
    noForkHere: 'This conversation is no fork. Go to one with /sessions, or start one with `/fork <task>`.',
    notYours: 'Only whoever started this fork, or the operator, can decide on it.',
    forkBusy: 'This fork is still at work. Wait for its next card, or send /stop and then /merge.',
    heading: (branch: string) => md`Merge this into ${code(branch || 'HEAD')}?`,
    unseen: (files: number) =>
      `⚠️ **Merge also takes ${files === 1 ? '1 file' : `${files} files`} whose content is not shown**, named below after a \`#\`.`,
    willRefuse: (why: string, names: string[]) => paragraphs(`⚠️ **Merge will refuse.** ${why}`, list(names)),
    ignored: (names: string[]) =>
      paragraphs(
        `Git ignores these, so they are not merged. They are kept for ${KEPT_DAYS} days after the fork ends:`,
        list(names),
      ),
    nothingToMerge: 'This fork has nothing to merge',
    mergeButton: 'Merge',
    keepButton: 'Keep',
    discardButton: 'Discard',
    chose: (label: string, name: string) => md`${name} chose ${label}.`,
    kept: 'Kept. Write here to go on with it, or send /merge to decide again.',
    replaced: 'A newer card follows.',
    ended: 'This fork has ended.',
    changed: 'The fork or the branch changed after that card was shown, so nothing was done. This is how it is now:',
    merged: (branch: string, commit: string) => md`Merged into ${code(branch)} as ${code(commit)}. The fork is closed.`,
    discarded: 'Discarded. The fork is closed.',
    recoverable: (folder: string, ref: string) =>
      md`For ${KEPT_DAYS} days you can still copy its files from ${code(folder)}, and see its commits with ${code(`git log ${ref}`)}.`,
    tasksDropped: 'What was still waiting in this fork did not run. Send it again if you want it.',
    notRemoved: (key: string, why: string) =>
      paragraphs(
        md`${code(key)} could not be put away, so its files may still be in its worktree, and its commits on its branch.`,
        why,
      ),
    notMerged: (why: string, names: string[] = []) =>
      paragraphs(`**Not merged**, and both sides are as they were. ${why}`, list(names), 'Send /merge to try again.'),
    mainBusy: 'A task is running in the main workspace. Wait until it is done.',
    diskFull: 'The disk is full, or cannot be written to. Free some space.',
    notPutBack: (why: string) =>
      md`The merge stopped half-way, and the main checkout could not be put back yet: ${code(why)} Put that right, then send /merge, which puts it back first.`,
    detached: 'The main checkout is on no branch. Switch to one.',
    oldGit: 'The branch has moved on, and merging then needs git 2.38 or later.',
    obstacles: {
      conflict: (branch: string, _folder: string) =>
        md`These files conflict. Ask the agent here to commit its work, merge ${code(branch)} and resolve them:`,
      dirty: (_branch: string, _folder: string) => 'The main checkout has uncommitted changes. Commit or stash them:',
      untracked: (_branch: string, _folder: string) => 'It would overwrite these in the main checkout. Move them away:',
      unread: (_branch: string, _folder: string) =>
        'These are too large, too many or unreadable, and would be lost. Have the agent commit, ignore or delete them:',
      nested: (_branch: string, _folder: string) =>
        'Each of these is a submodule or a repository of its own, with work that a merge cannot carry over. Have the agent push that work from a submodule, move the files into this repository, or undo it:',
      home: (_branch: string, _folder: string) =>
        "These would land in Caraka's own folder. Have the agent delete them:",
      filtered: (_branch: string, folder: string) =>
        md`These need a git filter such as LFS, which Caraka never runs. Undo them, or commit in ${code(folder)} and merge at your desk:`,
    },
    gone: 'The worktree of this fork is gone or has been replaced. Send /merge to discard it.',
    noMain: (path: string) => md`${code(path)} is no longer the top of the repository that this fork came from.`,
    gitFailed: (message: string) => md`Git refused: ${code(message)} Put that right, then try again.`,
  },
  {
    readOnly: 'Chat ini hanya-baca, jadi tidak bisa memulai, menggabungkan, atau membuang fork.',
    noTask: 'Sebutkan tugas untuk fork ini: `/fork perbaiki halaman login`.',
    tooMany: (workspace, most) =>
      md`Jumlah fork **${workspace}** sudah mencapai batas (${most}). Gabungkan atau buang salah satunya dulu: cari dengan /sessions, lalu kirim /merge.`,
    noCommit:
      'Fork memerlukan repositori git dengan setidaknya satu commit. Buat dulu, atau kirim tugasnya tanpa /fork.',
    ignoredFolder:
      'Workspace ini berada di dalam repositori git yang mengabaikannya, jadi fork tidak akan memuat berkasnya. Minta agen menjalankan `git init` di sini lalu commit, atau kirim tugasnya tanpa /fork.',
    opened: (branch) => md`Fork dibuat dari commit terakhir, di branch ${code(branch)}.`,
    wayBack: (workspace) =>
      md`Pesan Anda kini masuk ke fork ini. Kirim ${code(`@${workspace}`)} untuk keluar, dan /sessions untuk kembali.`,
    noForkHere: 'Percakapan ini bukan fork. Pilih fork dengan /sessions, atau mulai dengan `/fork <tugas>`.',
    notYours: 'Hanya pembuat fork ini atau operator yang bisa memutuskannya.',
    forkBusy: 'Fork ini masih bekerja. Tunggu kartu berikutnya, atau kirim /stop lalu /merge.',
    heading: (branch) => md`Gabungkan ke ${code(branch || 'HEAD')}?`,
    unseen: (files) =>
      `⚠️ **Ada ${files} berkas yang isinya tidak ditampilkan tetapi ikut digabungkan.** Namanya ada di bawah, setelah tanda \`#\`.`,
    willRefuse: (why, names) => paragraphs(`⚠️ **Penggabungan akan ditolak.** ${why}`, list(names)),
    ignored: (names) =>
      paragraphs(
        `Berkas berikut diabaikan git, jadi tidak digabungkan. Semuanya disimpan ${KEPT_DAYS} hari setelah fork berakhir:`,
        list(names),
      ),
    nothingToMerge: 'Tidak ada yang bisa digabungkan dari fork ini',
    mergeButton: 'Gabungkan',
    keepButton: 'Simpan',
    discardButton: 'Buang',
    chose: (label, name) => md`${name} memilih ${label}.`,
    kept: 'Disimpan. Tulis di sini untuk melanjutkan, atau kirim /merge untuk memutuskan lagi.',
    replaced: 'Ada kartu yang lebih baru.',
    ended: 'Fork ini sudah berakhir.',
    changed:
      'Fork atau branch berubah setelah kartu itu ditampilkan, jadi tidak ada yang dilakukan. Keadaannya sekarang:',
    merged: (branch, commit) => md`Digabungkan ke ${code(branch)} sebagai ${code(commit)}. Fork ditutup.`,
    discarded: 'Dibuang. Fork ditutup.',
    recoverable: (folder, ref) =>
      md`Selama ${KEPT_DAYS} hari, berkasnya masih bisa disalin dari ${code(folder)}, dan commit-nya bisa dilihat dengan ${code(`git log ${ref}`)}.`,
    tasksDropped: 'Tugas yang masih menunggu di fork ini tidak dijalankan. Kirim lagi jika masih diperlukan.',
    notRemoved: (key, why) =>
      paragraphs(
        md`${code(key)} tidak bisa dipindahkan, jadi berkasnya mungkin masih ada di worktree-nya, dan commit-nya di branch-nya.`,
        why,
      ),
    notMerged: (why, names = []) =>
      paragraphs(
        `**Tidak digabungkan**, dan kedua sisi tetap utuh. ${why}`,
        list(names),
        'Kirim /merge untuk mencoba lagi.',
      ),
    mainBusy: 'Ada tugas yang berjalan di workspace utama. Tunggu sampai selesai.',
    diskFull: 'Disk penuh atau tidak bisa ditulisi. Kosongkan sebagian ruangnya.',
    notPutBack: (why) =>
      md`Penggabungan terhenti di tengah jalan, dan checkout utama belum bisa dipulihkan: ${code(why)} Perbaiki dulu, lalu kirim /merge, yang akan memulihkannya lebih dulu.`,
    detached: 'Checkout utama tidak berada di branch mana pun. Pindah dulu ke sebuah branch.',
    oldGit: 'Branch sudah bergerak maju, dan penggabungannya memerlukan git 2.38 atau lebih baru.',
    obstacles: {
      conflict: (branch) =>
        md`Berkas berikut berkonflik. Minta agen di sini meng-commit pekerjaannya, menggabungkan ${code(branch)}, lalu menyelesaikan konfliknya:`,
      dirty: () => 'Checkout utama punya perubahan yang belum di-commit. Commit atau stash dulu:',
      untracked: () => 'Berkas berikut di checkout utama akan tertimpa. Pindahkan dulu:',
      unread: () =>
        'Berkas berikut terlalu besar, terlalu banyak, atau tidak terbaca, dan akan hilang. Minta agen meng-commit, mengabaikan, atau menghapusnya:',
      nested: () =>
        'Folder berikut adalah submodule atau repositori tersendiri, dan pekerjaan di dalamnya tidak bisa ikut digabungkan. Minta agen mem-push pekerjaan itu dari submodule, memindahkan berkasnya ke repositori ini, atau membatalkannya:',
      home: () => 'Berkas berikut akan masuk ke folder milik Caraka. Minta agen menghapusnya:',
      filtered: (_branch, folder) =>
        md`Berkas berikut memerlukan filter git seperti LFS, yang tidak pernah dijalankan Caraka. Batalkan perubahannya, atau commit di ${code(folder)} lalu gabungkan dari komputer Anda:`,
    },
    gone: 'Worktree fork ini hilang atau sudah diganti. Kirim /merge untuk membuangnya.',
    noMain: (path) => md`${code(path)} bukan lagi akar repositori asal fork ini.`,
    gitFailed: (message) => md`Git menolak: ${code(message)} Perbaiki dulu, lalu coba lagi.`,
  },
);
