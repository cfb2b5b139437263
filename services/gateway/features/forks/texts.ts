import { catalogue } from '../../../../shared/base/catalogue.ts';
import { FORK_RECOVERY_DAYS } from '../../../../shared/base/forks.ts';
import { code, md, paragraphs } from '../../../../shared/markdown/write.ts';

export const forkTexts = catalogue(
  {
    readOnly: 'This chat is read-only, so it cannot start, merge or discard a fork.',
    noTask:
      'A fork runs a task in a separate copy of the repository. Say what the fork should do: `/fork fix the login page`.',
    tooMany: (workspace: string, most: number) =>
      md`**${workspace}** is at its limit of forks (${most}). Merge or discard one first: find it with /sessions, then send /merge.`,
    opened: (branch: string) => md`Forked from the last commit, on the branch ${code(branch)}.`,
    wayBack: (workspace: string) =>
      md`Your messages now go to this fork. ${code(`@${workspace}`)} leaves it, and /sessions brings you back.`,
    mergeWhenReady: 'When this fork is ready, send /merge. A member then decides whether to merge it.',
    noForkHere: 'This conversation is not in a fork. Go to one with /sessions, or start one with `/fork <task>`.',
    notYours: 'Only whoever started this fork, or the operator, can decide on it.',
    forkBusy: 'This fork is still at work. Wait for its next card, or send /stop and then /merge.',
    heading: (branch: string) => md`Merge this into ${code(branch || 'HEAD')}?`,
    nothingToMerge: 'This fork has nothing to merge',
    mergeButton: 'Merge',
    commitMessage: 'Commit message:',
    resolveButton: 'Have the agent resolve it',
    keepButton: 'Keep open',
    branchButton: 'Keep as a branch',
    discardButton: 'Discard',
    chose: (label: string, name: string) => md`${name} chose “${label}”.`,
    kept: 'Kept open. Write here to go on with it, or send /merge to decide again.',
    replaced: 'A newer card follows.',
    ended: 'This fork has ended.',
    changed: 'The fork or the branch changed after that card was shown, so nothing was done. This is how it is now:',
    merged: (branch: string, commit: string) => md`Merged into ${code(branch)} as ${code(commit)}. The fork is closed.`,
    branched: (branch: string, workspace: string) =>
      md`Kept as the branch ${code(branch)}. The fork is closed. For a pull request, ask the agent in ${workspace} to push that branch.`,
    discarded: 'Discarded. The fork is closed.',
    recoverable: (folder: string, ref: string) =>
      md`For ${FORK_RECOVERY_DAYS} days you can still copy its files from ${code(folder)}, and see its commits with ${code(`git log ${ref}`)}.`,
    tasksDropped: 'What was still waiting in this fork did not run. Send it again if you want it.',
    notRemoved: (key: string, why: string) =>
      paragraphs(
        md`${code(key)} could not be cleaned up, so its folder and its branch may still be on the computer.`,
        why,
      ),
    notMerged: '**Not merged.** The fork and the workspace are as they were.',
    notDone: '**That did not work.** The fork is still open.',
    mainBusy: 'A task is running in the main workspace. Wait until it is done.',
  },
  {
    readOnly: 'Chat ini hanya-baca, jadi tidak bisa memulai, menggabungkan, atau membuang fork.',
    noTask:
      'Fork menjalankan tugas di salinan repositori yang terpisah. Sebutkan tugas untuk fork ini: `/fork perbaiki halaman login`.',
    tooMany: (workspace, most) =>
      md`Jumlah fork **${workspace}** sudah mencapai batas (${most}). Gabungkan atau buang salah satunya dulu: cari dengan /sessions, lalu kirim /merge.`,
    opened: (branch) => md`Fork dibuat dari commit terakhir, di branch ${code(branch)}.`,
    wayBack: (workspace) =>
      md`Pesan Anda kini masuk ke fork ini. Kirim ${code(`@${workspace}`)} untuk keluar, dan /sessions untuk kembali.`,
    mergeWhenReady: 'Jika fork ini sudah siap, kirim /merge. Seorang member lalu memutuskan apakah fork digabungkan.',
    noForkHere: 'Percakapan ini bukan fork. Pilih fork dengan /sessions, atau mulai dengan `/fork <tugas>`.',
    notYours: 'Hanya pembuat fork ini atau operator yang bisa memutuskannya.',
    forkBusy: 'Fork ini masih bekerja. Tunggu kartu berikutnya, atau kirim /stop lalu /merge.',
    heading: (branch) => md`Gabungkan ke ${code(branch || 'HEAD')}?`,
    nothingToMerge: 'Tidak ada yang bisa digabungkan dari fork ini',
    mergeButton: 'Gabungkan',
    commitMessage: 'Pesan commit:',
    resolveButton: 'Minta agen menyelesaikannya',
    keepButton: 'Biarkan terbuka',
    branchButton: 'Simpan sebagai branch',
    discardButton: 'Buang',
    chose: (label, name) => md`${name} memilih “${label}”.`,
    kept: 'Tetap terbuka. Tulis di sini untuk melanjutkan, atau kirim /merge untuk memutuskan lagi.',
    replaced: 'Ada kartu yang lebih baru.',
    ended: 'Fork ini sudah berakhir.',
    changed:
      'Fork atau branch berubah setelah kartu itu ditampilkan, jadi tidak ada yang dilakukan. Keadaannya sekarang:',
    merged: (branch, commit) => md`Digabungkan ke ${code(branch)} sebagai ${code(commit)}. Fork ditutup.`,
    branched: (branch, workspace) =>
      md`Disimpan sebagai branch ${code(branch)}. Fork ditutup. Untuk pull request, minta agen di ${workspace} mem-push branch itu.`,
    discarded: 'Dibuang. Fork ditutup.',
    recoverable: (folder, ref) =>
      md`Selama ${FORK_RECOVERY_DAYS} hari, berkasnya masih bisa disalin dari ${code(folder)}, dan commit-nya bisa dilihat dengan ${code(`git log ${ref}`)}.`,
    tasksDropped: 'Tugas yang masih menunggu di fork ini tidak dijalankan. Kirim lagi jika masih diperlukan.',
    notRemoved: (key, why) =>
      paragraphs(
        md`${code(key)} tidak bisa dibersihkan, jadi folder dan branch-nya mungkin masih ada di komputer.`,
        why,
      ),
    notMerged: '**Tidak digabungkan.** Fork dan workspace tetap seperti semula.',
    notDone: '**Tidak berhasil.** Fork masih terbuka.',
    mainBusy: 'Ada tugas yang berjalan di workspace utama. Tunggu sampai selesai.',
  },
);
