import { catalogue } from '../../../../shared/base/catalogue.ts';
import { chatCommand, code, md, raw } from '../../../../shared/markdown/write.ts';

export const configEditTexts = catalogue(
  {
    broken:
      '⚠️ `config.yaml` has an error, so Caraka keeps using the last good config. Fix this, and save the file again:',
    mended: '✅ `config.yaml` is valid again.',
    confirm: '`config.yaml` was edited, and these settings changed:',
    whyConfirm: 'Caraka cannot tell whether you or an agent edited it. Apply the edit only if you made it.',
    applyButton: 'Apply',
    keepButton: 'Keep the old config',
    applying: '✅ The edit is accepted.',
    kept: 'The old config stays in use. Take the edit out of `config.yaml`, or the next start of Caraka applies it.',
    outdated: '`config.yaml` has changed again, so this card no longer applies.',
    notApplied: '⚠️ The edit of `config.yaml` could not be applied. `caraka ctl logs` on the computer says why.',
    newWorkspace: (slug: string, path: string) => md`📁 The config has a new workspace, **${slug}**, in ${code(path)}.`,
    slugOnMachine: (slug: string, machine: string) =>
      `The machine ${machine} already has a workspace \`${slug}\`. Give this one another slug.`,
    goneFromMachine: (slug: string, machine: string) =>
      md`This task was cancelled, because **${slug}** is no longer served from that folder on **${machine}**.`,
    workspaceLost: (slug: string) =>
      md`This task was cancelled, because **${slug}** was removed from the config or moved.`,
  },
  {
    broken:
      '⚠️ Ada kesalahan di `config.yaml`, jadi Caraka tetap memakai config terakhir yang benar. Perbaiki hal berikut, lalu simpan lagi berkasnya:',
    mended: '✅ `config.yaml` sudah benar lagi.',
    confirm: '`config.yaml` diubah pada pengaturan berikut:',
    whyConfirm:
      'Caraka tidak bisa memastikan apakah Anda atau agen yang mengubahnya. Terapkan hanya jika Anda sendiri yang mengubahnya.',
    applyButton: 'Terapkan',
    keepButton: 'Pakai config lama',
    applying: '✅ Perubahan diterima.',
    kept: 'Config lama tetap dipakai. Batalkan perubahannya di `config.yaml`, atau perubahan itu berlaku saat Caraka dimulai lagi.',
    outdated: '`config.yaml` sudah berubah lagi, jadi kartu ini tidak berlaku.',
    notApplied: '⚠️ Perubahan `config.yaml` tidak bisa diterapkan. Lihat sebabnya dengan `caraka ctl logs` di komputer.',
    newWorkspace: (slug, path) => md`📁 Ada workspace baru di config, **${slug}**, di ${code(path)}.`,
    slugOnMachine: (slug, machine) => `Mesin ${machine} sudah punya workspace \`${slug}\`. Beri yang ini slug lain.`,
    goneFromMachine: (slug, machine) =>
      md`Tugas ini dibatalkan, karena **${slug}** tidak lagi dilayani dari folder itu di **${machine}**.`,
    workspaceLost: (slug) => md`Tugas ini dibatalkan, karena **${slug}** dihapus dari config atau dipindahkan.`,
  },
);

export const addTexts = catalogue(
  {
    operatorOnly: 'Only an operator of every workspace can add one, and only in their direct chat.',
    whichMachine: (machines: string[]) =>
      md`On which machine? Send ${raw(machines.map((machine) => md`${chatCommand(`/ws add ${machine}`)}`).join(' or '))}, with the repository's name after it if you like.`,
    noRoots: (machine = 'the computer') =>
      md`Caraka does not know where your repositories are. On ${machine}, add a line such as \`projectRoots: [~/dev]\` to \`config.yaml\`. Then send \`/ws add\` again.`,
    none: 'There is no new git repository in the folders that `projectRoots` lists in `config.yaml`. /ws lists those that you have added.',
    noMatch: (query: string) =>
      md`No new repository matches ${code(query)}. \`/ws add\` lists them, and /ws lists your workspaces.`,
    which: 'Which repository do you want to add?',
    more: (count: number) => `There are ${count} more. Send \`/ws add\` with part of a name to narrow the list.`,
    picked: (path: string) => md`📁 ${code(path)}`,
    confirm: (path: string, slug: string, agent: string) =>
      md`Add ${code(path)} as the workspace **${slug}**? ${agent} will be able to read it and work in it.`,
    aboutSandbox:
      'The sandbox is recommended. Commands that stay inside the folder then run without asking you, and anything that leaves it still asks.',
    withSandboxButton: 'Add with the sandbox',
    withoutSandboxButton: 'Add without it',
    addButton: 'Add',
    cancelButton: 'Cancel',
    cancelled: 'Nothing was added.',
    adding: (slug: string) => md`Adding **${slug}**.`,
    added: (slug: string) => md`✅ **${slug}** is ready. Begin a task with ${code(`@${slug}`)}.`,
    waits: (slug: string) =>
      md`**${slug}** is in \`config.yaml\`, but that file has another edit that is not in effect yet.`,
  },
  {
    operatorOnly: 'Hanya operator semua workspace yang bisa menambah workspace, dan hanya di chat pribadinya.',
    whichMachine: (machines) =>
      md`Di mesin mana? Kirim ${raw(machines.map((machine) => md`${chatCommand(`/ws add ${machine}`)}`).join(' atau '))}, boleh diikuti nama repositorinya.`,
    noRoots: (machine = 'komputer') =>
      md`Caraka tidak tahu letak repositori Anda. Di ${machine}, tambahkan baris seperti \`projectRoots: [~/dev]\` ke \`config.yaml\`. Lalu kirim \`/ws add\` lagi.`,
    none: 'Tidak ada repositori git baru di folder yang tercantum pada `projectRoots` di `config.yaml`. Lihat yang sudah ditambahkan dengan /ws.',
    noMatch: (query) =>
      md`Tidak ada repositori baru yang cocok dengan ${code(query)}. Lihat daftarnya dengan \`/ws add\`, dan workspace Anda dengan /ws.`,
    which: 'Repositori mana yang ingin ditambahkan?',
    more: (count) => `Masih ada ${count} lagi. Kirim \`/ws add\` dengan sebagian namanya untuk mempersempit daftar.`,
    picked: (path) => md`📁 ${code(path)}`,
    confirm: (path, slug, agent) =>
      md`Tambahkan ${code(path)} sebagai workspace **${slug}**? ${agent} akan bisa membacanya dan bekerja di dalamnya.`,
    aboutSandbox:
      'Sandbox disarankan. Perintah yang tetap di dalam folder berjalan tanpa bertanya, dan yang keluar darinya tetap meminta izin.',
    withSandboxButton: 'Tambah dengan sandbox',
    withoutSandboxButton: 'Tambah tanpa sandbox',
    addButton: 'Tambah',
    cancelButton: 'Batal',
    cancelled: 'Tidak ada yang ditambahkan.',
    adding: (slug) => md`Menambahkan **${slug}**.`,
    added: (slug) => md`✅ **${slug}** sudah siap. Awali tugas dengan ${code(`@${slug}`)}.`,
    waits: (slug) =>
      md`**${slug}** sudah ada di \`config.yaml\`, tetapi berkas itu memuat perubahan lain yang belum berlaku.`,
  },
);
