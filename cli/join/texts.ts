import { catalogue } from '../../shared/base/catalogue.ts';

// A command for the gateway's machine is in single quotes, so that it is not rewritten to suit this installation.
export const joinTexts = catalogue(
  {
    help: {
      destination: "the gateway's machine, as you would name it to ssh",
      code: "the code that 'caraka machine add' printed there",
      authorize: "add this machine's key to ~/.ssh/authorized_keys there",
      useMyKey: 'log in with your own ssh keys, and make none',
      yes: 'ask nothing; this does not imply --authorize',
    },
    badCode:
      "That is not a whole code. Copy again the line that 'caraka machine add' printed on the gateway's machine.",
    isGateway: (config: string, settings: string) =>
      `This machine is set up as a gateway: ${config} has ${settings}. A joined machine runs only agents. To join:\n  1. Run \`caraka stop\`.\n  2. Move those settings to the gateway's config, and delete any chat tokens from secrets/ here.\n  3. Run this command again. The code was not used.\nTo keep this gateway as well, join with CARAKA_HOME set to a new folder.`,
    hasMachines: (names: string) =>
      `This machine is the gateway of ${names}. Remove each with \`caraka machine remove NAME\`, or join with CARAKA_HOME set to a new folder.`,
    stopFirst: 'Caraka is running here with a gateway of its own. Run `caraka stop`, and then this command again.',
    noKey: (why: string) => `ssh-keygen could not make a key (${why}). Install OpenSSH's client, or add --use-my-key.`,
    aboutKey: 'This machine gets an ssh key of its own. With this line, the key can reach Caraka and do nothing else:',
    mayAuthorize: (host: string) => `Add that line to ~/.ssh/authorized_keys on ${host}?`,
    loggingIn: (host: string) => `Logging in to ${host} with your own ssh login, to use the code.`,
    noLogin: (host: string) =>
      `ssh could not log in to ${host}. Nothing was saved. Once 'ssh ${host}' works, run this command again.`,
    noReply: (host: string) =>
      `Caraka did not answer on ${host}. Nothing was saved. Check that this is the machine and the user that ran 'caraka machine add', and run this command again.`,
    refusedCodes: {
      unknown: (host: string, machine: string) =>
        `This code is wrong, or has been used or replaced. For a new one, run 'caraka machine add ${machine}' on ${host}.`,
      expired: (host: string, machine: string) =>
        `This code has expired. For a new one, run 'caraka machine add ${machine}' on ${host}.`,
    },
    notSaved: (why: string, host: string, machine: string) =>
      `The code was used, but nothing could be saved here (${why}). Put that right. Then run 'caraka machine remove ${machine}' and 'caraka machine add ${machine}' on ${host}, and join with the new code.`,
    joined: (host: string, machine: string, config: string) => `Joined ${host} as ${machine}. Saved ${config}`,
    notAuthorized: (why: string) => `The key's line could not be added (${why}).`,
    addByHand: (host: string) => `Add this line to ~/.ssh/authorized_keys on ${host}. The link needs it:`,
    reachable: 'The gateway answers.',
    noWorkspace: 'This machine has no workspace yet. Add one with `caraka workspace add FOLDER`.',
    start: (start: string, service: string) =>
      `Start Caraka here with:\n  ${start}\nTo have it start when you log in, see:\n  ${service}`,
    restart: (command: string) => `Caraka is running. Make it use the new enrolment with:\n  ${command}`,
  },
  {
    help: {
      destination: 'mesin gateway, seperti yang Anda tulis untuk ssh',
      code: "kode yang dicetak 'caraka machine add' di sana",
      authorize: 'tambahkan kunci mesin ini ke ~/.ssh/authorized_keys di sana',
      useMyKey: 'masuk dengan kunci ssh Anda sendiri, tanpa membuat yang baru',
      yes: 'jangan bertanya; ini tidak berarti --authorize',
    },
    badCode: "Kode itu tidak utuh. Salin lagi baris yang dicetak 'caraka machine add' di mesin gateway.",
    isGateway: (config, settings) =>
      `Mesin ini disiapkan sebagai gateway: ${config} memuat ${settings}. Mesin yang bergabung hanya menjalankan agen. Untuk bergabung:\n  1. Jalankan \`caraka stop\`.\n  2. Pindahkan pengaturan itu ke konfigurasi gateway, dan hapus token chat dari secrets/ di sini.\n  3. Jalankan perintah ini lagi. Kodenya belum terpakai.\nAgar gateway ini tetap ada, gabung dengan CARAKA_HOME yang menunjuk folder baru.`,
    hasMachines: (names) =>
      `Mesin ini adalah gateway bagi ${names}. Hapus masing-masing dengan \`caraka machine remove NAMA\`, atau gabung dengan CARAKA_HOME yang menunjuk folder baru.`,
    stopFirst: 'Caraka berjalan di sini dengan gateway sendiri. Jalankan `caraka stop`, lalu perintah ini lagi.',
    noKey: (why) => `ssh-keygen gagal membuat kunci (${why}). Pasang klien OpenSSH, atau tambahkan --use-my-key.`,
    aboutKey: 'Mesin ini mendapat kunci ssh sendiri. Dengan baris ini, kunci itu hanya bisa mencapai Caraka:',
    mayAuthorize: (host) => `Tambahkan baris itu ke ~/.ssh/authorized_keys di ${host}?`,
    loggingIn: (host) => `Masuk ke ${host} dengan login ssh Anda sendiri, untuk memakai kodenya.`,
    noLogin: (host) =>
      `ssh gagal masuk ke ${host}. Tidak ada yang disimpan. Setelah 'ssh ${host}' berhasil, jalankan perintah ini lagi.`,
    noReply: (host) =>
      `Caraka tidak menjawab di ${host}. Tidak ada yang disimpan. Pastikan itu mesin dan pengguna yang menjalankan 'caraka machine add', lalu jalankan perintah ini lagi.`,
    refusedCodes: {
      unknown: (host, machine) =>
        `Kode ini salah, sudah dipakai, atau sudah diganti. Untuk kode baru, jalankan 'caraka machine add ${machine}' di ${host}.`,
      expired: (host, machine) =>
        `Kode ini sudah kedaluwarsa. Untuk kode baru, jalankan 'caraka machine add ${machine}' di ${host}.`,
    },
    notSaved: (why, host, machine) =>
      `Kodenya sudah terpakai, tetapi tidak ada yang bisa disimpan di sini (${why}). Perbaiki dulu. Lalu jalankan 'caraka machine remove ${machine}' dan 'caraka machine add ${machine}' di ${host}, dan gabung dengan kode yang baru.`,
    joined: (host, machine, config) => `Bergabung dengan ${host} sebagai ${machine}. ${config} disimpan`,
    notAuthorized: (why) => `Baris kuncinya tidak bisa ditambahkan (${why}).`,
    addByHand: (host) => `Tambahkan baris ini ke ~/.ssh/authorized_keys di ${host}. Sambungan memerlukannya:`,
    reachable: 'Gateway menjawab.',
    noWorkspace: 'Mesin ini belum punya workspace. Tambahkan dengan `caraka workspace add FOLDER`.',
    start: (start, service) =>
      `Jalankan Caraka di sini dengan:\n  ${start}\nAgar berjalan saat Anda masuk, lihat:\n  ${service}`,
    restart: (command) => `Caraka sedang berjalan. Agar memakai pendaftaran yang baru, jalankan:\n  ${command}`,
  },
);
