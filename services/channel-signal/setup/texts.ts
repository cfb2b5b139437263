import { catalogue } from '../../../shared/base/catalogue.ts';

const RELEASES = 'https://github.com/AsamK/signal-cli/releases';

export const initSignalTexts = catalogue(
  {
    flags: {
      noteToSelf: 'Signal: take tasks from Note to Self of the linked account',
      signalCli: 'Signal: where signal-cli is, if it is not on PATH',
      javaHome: 'Signal: the Java to run signal-cli with (default: JAVA_HOME)',
      linkAgain: 'Signal: replace the linked account',
    },
    needsSender:
      'Name who may send tasks: --note-to-self for the account that you link, or --allow-from UUID for another. In a terminal, set-up finds the UUID for you.',
    starting: 'Starting signal-cli',
    whereIsIt: 'Press Enter to look again, or type the path of signal-cli',
    old: (oldest: string) => `Caraka needs signal-cli ${oldest} or later. Get the latest from ${RELEASES}`,
    failures: {
      missing: (program: string) =>
        `${program} was not found, and Caraka needs it for Signal. Install it with "brew install signal-cli", or from\n  ${RELEASES}\nIts Java build needs Java 25. If it is not on PATH, give --signal-cli PATH.`,
      unrunnable: (why: string) =>
        `signal-cli cannot run here (${why}). Get the build for this machine from ${RELEASES}`,
      java: (why: string) => `signal-cli needs Java 25 or later (${why}). Install that, or give --java-home PATH.`,
      outdated: () => `Signal no longer accepts this version of signal-cli. Get the latest from ${RELEASES}`,
      unlinked: () => 'The phone has unlinked this computer. Run this again with --link-again.',
      other: (why: string) => `signal-cli failed (${why}). Check the network, and try again.`,
    },

    whatLinkingMeans:
      "Caraka joins a Signal account as a linked device. That can be your own, or one that you keep for Caraka. This computer will receive all of that account's new messages, and Caraka acts only on those of the people you pair.",
    connecting: 'Connecting to Signal',
    scan: 'In Signal on the phone, open Settings, Linked devices, and scan this',
    linkFailed: (why: string) =>
      `Nothing was linked (${why}). A QR code lasts only a short time, and needs the network.`,
    tryAgain: 'Show a new QR code?',
    keepLink: (number: string) => `Keep the link to ${number}?`,
    stopToLink: (stop: string) => `Caraka is using the linked account. To link again, first run:\n  ${stop}`,
    linked: (number: string) => `Linked to ${number} on Signal.`,

    pairAnother: 'Pair another account that may send tasks?',
    whoSends: (number: string) => `Who will send tasks to ${number}?`,
    ways: {
      self: { label: 'This account, in Note to Self', hint: 'it is your own; every note there becomes a task' },
      other: { label: 'Another account', hint: 'this number is only for Caraka' },
    },
    stopToPair: (invite: string, stop: string) =>
      `Caraka is running, and pairing needs its connection to Signal. Invite the person instead:\n  ${invite}\nOr first run:\n  ${stop}`,
    sendCode: (number: string, code: string) => `From that account, send this code to ${number} on Signal:\n  ${code}`,
    waitingForCode: 'Waiting for the code',
    next: (number: string) => `Then send a task to ${number} on Signal.`,
    nextInNoteToSelf: 'Then write a task in Note to Self on Signal.',
  },
  {
    flags: {
      noteToSelf: 'Signal: terima tugas dari Catatan Pribadi akun yang ditautkan',
      signalCli: 'Signal: letak signal-cli, jika tidak ada di PATH',
      javaHome: 'Signal: Java untuk menjalankan signal-cli (bawaan: JAVA_HOME)',
      linkAgain: 'Signal: ganti akun yang ditautkan',
    },
    needsSender:
      'Sebutkan siapa yang boleh mengirim tugas: --note-to-self untuk akun yang Anda tautkan, atau --allow-from UUID untuk akun lain. Di terminal, penyiapan mencarikan UUID-nya.',
    starting: 'Menjalankan signal-cli',
    whereIsIt: 'Tekan Enter untuk mencari lagi, atau ketik path signal-cli',
    old: (oldest) => `Caraka butuh signal-cli ${oldest} atau lebih baru. Ambil yang terbaru dari ${RELEASES}`,
    failures: {
      missing: (program) =>
        `${program} tidak ditemukan, padahal Caraka membutuhkannya untuk Signal. Pasang dengan "brew install signal-cli", atau dari\n  ${RELEASES}\nVersi Java-nya butuh Java 25. Jika tidak ada di PATH, berikan --signal-cli PATH.`,
      unrunnable: (why) =>
        `signal-cli tidak bisa berjalan di sini (${why}). Ambil versi untuk mesin ini dari ${RELEASES}`,
      java: (why) =>
        `signal-cli butuh Java 25 atau lebih baru (${why}). Pasang Java itu, atau berikan --java-home PATH.`,
      outdated: () => `Signal tidak lagi menerima versi signal-cli ini. Ambil yang terbaru dari ${RELEASES}`,
      unlinked: () => 'Ponsel sudah melepas tautan komputer ini. Jalankan lagi dengan --link-again.',
      other: (why) => `signal-cli gagal (${why}). Periksa jaringan, lalu coba lagi.`,
    },

    whatLinkingMeans:
      'Caraka bergabung ke sebuah akun Signal sebagai perangkat tertaut. Boleh akun Anda sendiri, boleh akun khusus untuk Caraka. Komputer ini akan menerima semua pesan baru akun itu, dan Caraka hanya menanggapi pesan dari orang yang Anda pasangkan.',
    connecting: 'Menyambung ke Signal',
    scan: 'Di Signal pada ponsel, buka Pengaturan, Perangkat tertaut, lalu pindai ini',
    linkFailed: (why) => `Tidak ada yang ditautkan (${why}). Kode QR hanya berlaku sebentar, dan butuh jaringan.`,
    tryAgain: 'Tampilkan kode QR baru?',
    keepLink: (number) => `Tetap pakai tautan ke ${number}?`,
    stopToLink: (stop) => `Caraka sedang memakai akun yang ditautkan. Untuk menautkan lagi, jalankan dulu:\n  ${stop}`,
    linked: (number) => `Tertaut ke ${number} di Signal.`,

    pairAnother: 'Pasangkan akun lain yang boleh mengirim tugas?',
    whoSends: (number) => `Siapa yang akan mengirim tugas ke ${number}?`,
    ways: {
      self: { label: 'Akun ini, di Catatan Pribadi', hint: 'akun Anda sendiri; setiap catatan di sana menjadi tugas' },
      other: { label: 'Akun lain', hint: 'nomor ini khusus untuk Caraka' },
    },
    stopToPair: (invite, stop) =>
      `Caraka sedang berjalan, dan pemasangan butuh sambungannya ke Signal. Undang saja orangnya:\n  ${invite}\nAtau jalankan dulu:\n  ${stop}`,
    sendCode: (number, code) => `Dari akun itu, kirim kode ini ke ${number} di Signal:\n  ${code}`,
    waitingForCode: 'Menunggu kode',
    next: (number) => `Lalu kirim tugas ke ${number} di Signal.`,
    nextInNoteToSelf: 'Lalu tulis tugas di Catatan Pribadi di Signal.',
  },
);
