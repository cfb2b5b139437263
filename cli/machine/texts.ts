import { catalogue } from '../../shared/base/catalogue.ts';

export const machineTexts = catalogue(
  {
    help: {
      add: 'print the command with which another machine joins',
      host: 'how that machine reaches this one with ssh',
      list: 'show the machines that have joined (the default)',
      remove: "end a machine's access at once",
    },
    runThere: (machine: string, minutes: number) => `Run this on ${machine}. It works once, within ${minutes} minutes.`,
    otherHost: 'If that machine reaches this one by another name, put that name after "join".',
    taken: (machine: string) =>
      `${machine} has already joined. Choose another name, or run \`caraka machine remove ${machine}\` first.`,
    oddPath: 'The path of Caraka, its home or Node has a control character, which ssh cannot pass on. Move it.',
    columns: ['MACHINE', 'STATE', 'WORKSPACES'],
    states: { online: 'online', offline: 'offline', unknown: 'not connected' },
    offlineSince: (time: string) => `offline since ${time}`,
    none: 'No machine has joined. Add one with `caraka machine add NAME`.',
    unknown: (machine: string, names: string) =>
      `There is no machine "${machine}". ${names ? `Choose one of: ${names}.` : 'None has joined.'}`,
    codeCancelled: (machine: string) => `${machine} had not joined. Its code no longer works.`,
    removed: (machine: string) => `Removed ${machine}. It can no longer reach Caraka.`,
    lineCanGo: 'This line of ~/.ssh/authorized_keys does nothing now, and you can delete it:',
    loginStays: (machine: string) =>
      `${machine} joined with your own ssh key, which can still log in here. If that machine is lost, take the key out of ~/.ssh/authorized_keys.`,
    rightsStay: (machine: string) =>
      `config.yaml still has "machines.${machine}", which applies to any machine that joins under that name.`,
  },
  {
    help: {
      add: 'cetak perintah agar mesin lain bisa bergabung',
      host: 'cara mesin itu mencapai mesin ini dengan ssh',
      list: 'tampilkan mesin yang sudah bergabung (bawaan)',
      remove: 'cabut akses sebuah mesin saat itu juga',
    },
    runThere: (machine, minutes) => `Jalankan ini di ${machine}. Berlaku sekali, dalam ${minutes} menit.`,
    otherHost: 'Bila mesin itu mencapai mesin ini dengan nama lain, tulis nama itu setelah "join".',
    taken: (machine) =>
      `${machine} sudah bergabung. Pilih nama lain, atau jalankan \`caraka machine remove ${machine}\` dulu.`,
    oddPath: 'Path Caraka, home-nya atau Node memuat karakter kontrol, yang tidak bisa diteruskan ssh. Pindahkan.',
    columns: ['MESIN', 'STATUS', 'WORKSPACE'],
    states: { online: 'daring', offline: 'luring', unknown: 'tidak tersambung' },
    offlineSince: (time) => `luring sejak ${time}`,
    none: 'Belum ada mesin yang bergabung. Tambahkan dengan `caraka machine add NAMA`.',
    unknown: (machine, names) =>
      `Tidak ada mesin "${machine}". ${names ? `Pilih salah satu: ${names}.` : 'Belum ada yang bergabung.'}`,
    codeCancelled: (machine) => `${machine} belum bergabung. Kodenya tidak berlaku lagi.`,
    removed: (machine) => `${machine} dihapus, dan tidak bisa lagi mencapai Caraka.`,
    lineCanGo: 'Baris ~/.ssh/authorized_keys ini tidak berfungsi lagi, dan boleh Anda hapus:',
    loginStays: (machine) =>
      `${machine} bergabung dengan kunci ssh Anda sendiri, yang masih bisa masuk ke sini. Bila mesin itu hilang, hapus kuncinya dari ~/.ssh/authorized_keys.`,
    rightsStay: (machine) =>
      `config.yaml masih memuat "machines.${machine}", yang berlaku untuk mesin mana pun yang bergabung dengan nama itu.`,
  },
);
