import { catalogue } from '../../shared/base/catalogue.ts';

/** The texts of `caraka backup`, `restore` and `uninstall`. They are plain text, not markdown. */
export const backupTexts = catalogue(
  {
    force: 'replace the file if it exists',
    notAFile: (path: string) => `${path} is not a file. Name the file to write, such as ~/caraka.backup.`,
    insideWorkspace: (folder: string) =>
      `A backup holds secrets, and an agent may read ${folder} without asking. Choose a place outside.`,
    noFolder: (path: string) => `There is no folder ${path}. Make it first, or choose another.`,
    insideHome: (home: string) => `A backup inside ${home} would be lost with it. Choose a place outside.`,
    exists: (file: string) => `${file} exists. Choose another name, or add --force to replace it.`,
    copying: 'Copying the database',
    saved: (file: string, megabytes: string, rows: number, files: string[]) =>
      `Saved ${file} (${megabytes} MB).\nIt holds the database (audit rows: ${rows}) and ${files.join(', ')}.\nIt is not encrypted and holds secrets. Only you can read it; keep it that way.`,
    running: 'Caraka is running. Stop it with `caraka stop`, then restore.',
    checking: 'Checking the backup',
    noFile: (file: string) => `There is no file ${file}.`,
    notABackup: (file: string) => `${file} is damaged, or was not made by \`caraka backup\`. Nothing was changed.`,
    brokenChain: (fault: string) => `The audit log in this backup does not verify. ${fault}`,
    question: (time: string) => `Go back to the backup of ${time}? The present state is kept aside.`,
    restored: (time: string) =>
      `Restored the backup of ${time}. What was queued, running or waiting then is cancelled.`,
    aside: (folder: string) => `What was here before is in ${folder}.`,
    configRestored: (file: string) =>
      `${file} is the backup's. Check that its people and allowFrom lists are still right.`,
    configKept: (file: string) =>
      `Your config.yaml was kept, since it says who may send tasks. The backup's differs, and is in ${file}.`,
    presetKept: (file: string) =>
      `The preset in use was kept, since it says whether an agent asks first. The backup's differs, and is in ${file}.`,
    withSchedules: "bring back all of the backup's schedules, even removed ones",
    changes: {
      compared:
        'Served groups, their workspaces, grants, locks and tripwire marks stay as they were before this restore.',
      notCompared:
        'The database here was missing, damaged or from another history, so Caraka cannot tell what you took back since the backup. Groups and grants are asked for again, and the sandbox and the grants in config.yaml are suspended until you resume them in /grants. Notes that you forgot since may be back, so check /memory. Newer tripwire marks may be lost.',
      groupsNotServed: (names: string) =>
        `These groups are not served: ${names}. To serve one again, mention the bot there and confirm its card.`,
      schedulesLeftOut: (names: string) =>
        `These schedules were not brought back: ${names}. If you want them, restore again with --with-schedules.`,
      newerSchedules: (names: string) =>
        `These schedules were made after the backup, and are gone: ${names}. Add them again with /cron.`,
      forgotten: (count: number) => `Memories that were forgotten since stay forgotten (${count}).`,
      forksKept: (keys: string) => `These newer forks stay open: ${keys}.`,
      forksEnded: (keys: string) => `These forks are no longer on disk, and are closed: ${keys}.`,
      forksUnknown: (folders: string) =>
        `No chat knows these forks any more. Their files are untouched, so copy out what you need: ${folders}`,
    },
    next: 'Start Caraka with `caraka start`.',
    uninstall: {
      dryRun: 'only list what would be removed',
      nothing: (home: string) => `${home} holds no Caraka set-up, so there is nothing to remove.`,
      willRemove: 'This stops Caraka and removes these, with its secrets and the audit log:',
      backUpFirst: 'To keep a copy, run `caraka backup FILE` first.',
      question: 'Remove them for good?',
      removed: "Caraka's data is removed. Your workspaces were not touched.",
      left: (home: string, names: string) => `Left in ${home}: ${names}`,
      unit: (file: string, command: string) => `${file} would start Caraka again. Run "${command}" and delete it.`,
      program: (root: string) =>
        `The program is in ${root}. Delete that clone, or remove it with npm if npm installed it.`,
      stillEnrolled: (host: string, machine: string) =>
        `The gateway still lists this machine. Run 'caraka machine remove ${machine}' on ${host}.`,
      keyLines: 'In ~/.ssh/authorized_keys, you can delete the lines of joined machines. They end in caraka-NAME.',
      tokens: "Your bots' tokens stay valid until you revoke them in each chat app.",
    },
  },
  {
    force: 'timpa berkasnya bila sudah ada',
    notAFile: (path) => `${path} bukan berkas. Sebutkan nama berkasnya, misalnya ~/caraka.backup.`,
    insideWorkspace: (folder) =>
      `Cadangan memuat rahasia, dan agen boleh membaca ${folder} tanpa bertanya. Pilih tempat di luarnya.`,
    noFolder: (path) => `Folder ${path} tidak ada. Buat dulu, atau pilih yang lain.`,
    insideHome: (home) => `Cadangan di dalam ${home} akan ikut hilang bersamanya. Pilih tempat di luarnya.`,
    exists: (file) => `${file} sudah ada. Pilih nama lain, atau tambahkan --force untuk menimpanya.`,
    copying: 'Menyalin basis data',
    saved: (file, megabytes, rows, files) =>
      `Tersimpan di ${file} (${megabytes} MB).\nIsinya basis data (${rows} baris audit) serta ${files.join(', ')}.\nBerkas ini tidak dienkripsi dan memuat rahasia. Hanya Anda yang bisa membacanya; jaga tetap begitu.`,
    running: 'Caraka sedang berjalan. Hentikan dengan `caraka stop`, lalu pulihkan.',
    checking: 'Memeriksa cadangan',
    noFile: (file) => `Berkas ${file} tidak ada.`,
    notABackup: (file) => `${file} rusak, atau bukan buatan \`caraka backup\`. Tidak ada yang diubah.`,
    brokenChain: (fault) => `Log audit di cadangan ini gagal diverifikasi. ${fault}`,
    question: (time) => `Kembali ke cadangan ${time}? Keadaan sekarang disimpan terpisah.`,
    restored: (time) => `Cadangan ${time} dipulihkan. Yang saat itu antre, berjalan atau menunggu telah dibatalkan.`,
    aside: (folder) => `Isi sebelumnya ada di ${folder}.`,
    configRestored: (file) =>
      `${file} berasal dari cadangan. Pastikan daftar people dan allowFrom di dalamnya masih benar.`,
    configKept: (file) =>
      `config.yaml Anda dipertahankan karena menentukan siapa yang boleh mengirim tugas. Versi di cadangan berbeda, dan disimpan di ${file}.`,
    presetKept: (file) =>
      `Preset yang sedang dipakai dipertahankan karena menentukan apakah agen meminta izin dulu. Versi di cadangan berbeda, dan disimpan di ${file}.`,
    withSchedules: 'pulihkan semua jadwal di cadangan, termasuk yang sudah dihapus',
    changes: {
      compared:
        'Grup yang dilayani, workspace-nya, izin, kunci dan tanda tripwire tetap seperti sebelum pemulihan ini.',
      notCompared:
        'Basis data di sini hilang, rusak atau riwayatnya berbeda, jadi Caraka tidak tahu apa yang Anda cabut sejak cadangan dibuat. Grup dan izin akan ditanyakan lagi, sedangkan sandbox dan izin di config.yaml ditangguhkan sampai Anda melanjutkannya di /grants. Catatan yang sudah dilupakan bisa muncul lagi, jadi periksa /memory. Tanda tripwire yang lebih baru mungkin hilang.',
      groupsNotServed: (names) =>
        `Grup ini tidak dilayani: ${names}. Untuk melayaninya lagi, sebut bot di sana lalu setujui kartunya.`,
      schedulesLeftOut: (names) =>
        `Jadwal ini tidak dipulihkan: ${names}. Bila masih perlu, pulihkan lagi dengan --with-schedules.`,
      newerSchedules: (names) =>
        `Jadwal ini dibuat setelah cadangan, dan kini hilang: ${names}. Tambahkan lagi dengan /cron.`,
      forgotten: (count) => `Memori yang sudah dilupakan tetap dilupakan (${count}).`,
      forksKept: (keys) => `Fork yang lebih baru ini tetap terbuka: ${keys}.`,
      forksEnded: (keys) => `Fork ini sudah tidak ada di disk, dan ditutup: ${keys}.`,
      forksUnknown: (folders) =>
        `Fork ini tidak lagi dikenal chat mana pun. Berkasnya utuh, jadi salin yang Anda perlukan: ${folders}`,
    },
    next: 'Jalankan Caraka dengan `caraka start`.',
    uninstall: {
      dryRun: 'hanya tampilkan yang akan dihapus',
      nothing: (home) => `Tidak ada pengaturan Caraka di ${home}, jadi tidak ada yang perlu dihapus.`,
      willRemove: 'Caraka akan dihentikan dan berikut ini dihapus, termasuk rahasia dan log auditnya:',
      backUpFirst: 'Untuk menyimpan salinan, jalankan `caraka backup BERKAS` dulu.',
      question: 'Hapus untuk selamanya?',
      removed: 'Data Caraka sudah dihapus. Workspace Anda tidak disentuh.',
      left: (home, names) => `Tersisa di ${home}: ${names}`,
      unit: (file, command) => `${file} akan menjalankan Caraka lagi. Jalankan "${command}" lalu hapus berkasnya.`,
      program: (root) => `Programnya ada di ${root}. Hapus klon itu, atau copot dengan npm bila dipasang lewat npm.`,
      stillEnrolled: (host, machine) =>
        `Mesin ini masih terdaftar di gateway. Jalankan 'caraka machine remove ${machine}' di ${host}.`,
      keyLines:
        'Di ~/.ssh/authorized_keys, baris mesin yang bergabung boleh dihapus. Baris itu berakhiran caraka-NAMA.',
      tokens: 'Token bot Anda tetap berlaku sampai dicabut di tiap aplikasi chat.',
    },
  },
);
