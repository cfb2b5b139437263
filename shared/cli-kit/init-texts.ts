import { catalogue } from '../base/catalogue.ts';

/** These texts are printed in a terminal, so they are plain text, not markdown. */
export const initTexts = catalogue(
  {
    yes: 'Yes',
    no: 'No',
    channel: 'Which chat app?',
    saved: (config: string) => `Saved ${config}`,
    start: (command: string) => `Start Caraka with:\n  ${command}`,
    running: 'Caraka is running, and picks up the config by itself.',
    separatePerson: (channel: string, id: string) =>
      `${id} is added as a new person. If it belongs to someone in "people", move it to their entry, as ${channel}: "${id}".`,
    ready: 'All set.',
    nothingSaved: 'Stopped. Nothing was saved.',
    savedWithoutAdapter: (command: string) => `Everything else is saved. Install the adapter later with:\n  ${command}`,
    flags: {
      workspace: 'a folder for the agent to work in',
      noWorkspace: 'set up a gateway whose workspaces are all on other machines',
      agent: "that workspace's agent (default: one found here)",
      install: "install the agent's adapter if it is missing",
      noInstall: 'do not offer to install it',
      sandbox: "run the agent's commands in its sandbox, with no cards",
      noSandbox: 'keep a card for each command and edit',
      language: 'the language that Caraka speaks',
      memory: 'where notes are kept',
      memoryEndpoint: "Titen's address; its key comes from CARAKA_TITEN_API_KEY",
      tokenFile: "read the bot's token from a file, or from standard input with -",
      allowFrom: 'allow this sender instead of pairing; may be repeated',
      apiRoot: 'the address of a self-hosted API server',
      proxy: 'reach the chat app through this proxy (default: HTTPS_PROXY)',
      noInput: 'ask nothing, even in a terminal',
      noToken: 'A token on the command line shows in the process list and your history. Use --token-file.',
      noSuchChannel: (names: string) => `That is not a channel. Use one of: ${names}. A folder goes after --workspace.`,
    },
    machine: {
      ready: (node: string) => `This machine can run Caraka (Node ${node}).`,
      oldNode: (node: string, oldest: string) =>
        `Caraka needs Node ${oldest} or newer, and this is ${node}. Upgrade it.`,
      windows: 'Caraka needs Linux or macOS. On Windows, run it inside WSL.',
      unwritable: (home: string) => `Cannot write in ${home}. Set CARAKA_HOME to a folder of your own.`,
      inUse: (home: string) => `${home} holds other folders. Set CARAKA_HOME to an empty folder or a new one.`,
      native: (name: string, root: string, why: string) =>
        `${name} does not load (${why}). Run \`npm rebuild\` in ${root} with this version of Node.`,
      noGit: 'git is not on PATH. Tasks will run, but Caraka cannot show what they changed until you install it.',
    },
    workspace: {
      which: 'Which folder should the agent work in?',
      another: (slugs: string) => `You have ${slugs}. Add another folder? (Enter to skip)`,
      needed:
        "Type the path of a project's folder, such as ~/dev/shop. If all your projects are on other machines, type -.",
      neededFlag:
        "Name a project's folder with --workspace PATH. If all your projects are on other machines, add --no-workspace.",
      none: 'This machine has no workspace. Add one with `caraka workspace add FOLDER`, or another machine with `caraka machine add NAME`.',
      ours: (path: string) => `${path} holds Caraka's own files and secrets. Choose a project's folder.`,
      wide: (path: string) =>
        `An agent may read a workspace without asking, and ${path} holds all your files. Choose a project's folder.`,
      chosen: (slug: string, path: string, agent: string, sandbox?: boolean) =>
        `Workspace @${slug}: ${path}, with ${agent}${sandbox ? ' in its sandbox' : ''}`,
      offerRoot: (folder: string) =>
        `Do you want to be able to add the other repositories in ${folder} from the chat, with /ws add?`,
      flagNeedsOne: (flag: string) => `${flag} is a setting of one workspace. Name its folder with --workspace PATH.`,
    },
    agent: {
      which: 'Which agent should do the work?',
      found: 'found on this machine',
      notFound: 'not found on this machine',
      sample: 'only for trying Caraka',
      unknown: (id: string, ids: string) => `No preset is called "${id}". Pass --agent with one of: ${ids}.`,
      offer: (agent: string, pinned: string, folder: string) =>
        `Caraka talks to ${agent} through ${pinned}. Install it under ${folder}?`,
      notInstalled: (agent: string, command: string) =>
        `${agent} cannot take tasks until its adapter is installed:\n  ${command}`,
      installYourself: (agent: string, program: string) => `${agent} cannot take tasks until "${program}" is on PATH.`,
      installing: (pinned: string) => `Installing ${pinned}`,
      installed: (pinned: string) => `Installed ${pinned}`,
      signIn: (agent: string, command: string) => `If you have not signed in to ${agent} here, run:\n  ${command}`,
    },
    sandbox: {
      about:
        'In a sandbox, the agent edits and runs commands without asking you each time. Commands can write only to this folder, and cannot read your credentials. You are still asked before one leaves the sandbox or reaches a new host.',
      turnOn: 'Turn on the sandbox? (recommended)',
      leftOff: 'The sandbox works here, and spares you most cards. Turn it on with --sandbox, or /sandbox in the chat.',
      onceMended: (reason: string) =>
        `A sandbox would spare you most cards. ${reason}\nThen send /sandbox in the chat to turn it on.`,
      notWorking: (reason: string) => `The sandbox is on but does not work, so commands will need cards. ${reason}`,
      impossible: (reason: string) => `${reason} Leave out --sandbox, or choose another --agent.`,
    },
    memory: {
      which: 'Where should Caraka keep what it remembers between sessions?',
      providers: {
        local: { label: 'On this machine', hint: 'nothing to set up' },
        titen: { label: 'In Titen', hint: 'a memory server that you run' },
        none: { label: 'Nowhere', hint: 'no memory' },
      },
      where: "Titen's address",
      howTo: 'Titen prints its key once, when you run `titen bootstrap`.',
      key: "Titen's key",
      refused: 'Titen does not accept this key. Copy the whole key again.',
      remote: (host: string) => `Notes, prompts and answers will leave this machine for ${host}.`,
      connected: (host: string) => `Connected to Titen at ${host}`,
      unreachable: (host: string) =>
        `Titen does not answer at ${host}, so the key is unchecked. Tasks run without memory until it does.`,
    },
    secret: {
      noFile: (flag: string) =>
        `${flag} names no file. Give it the path of a file that holds the secret, or - for standard input.`,
      needed: (variable: string) => `Set ${variable} to it, or run this in a terminal.`,
      overridden: (variable: string) => `${variable} holds another value and overrides this one. Unset it.`,
    },
    pairing: {
      confirm: (name: string, id: string) => `Let ${name}, id ${id}, run tasks on this machine?`,
      declined: 'Not paired. That code no longer works; here is a new one.',
      expired: (minutes: number) => `Nobody paired within ${minutes} minutes. Run set-up again for a new code.`,
    },
  },
  {
    yes: 'Ya',
    no: 'Tidak',
    channel: 'Aplikasi chat yang mana?',
    saved: (config) => `Tersimpan di ${config}`,
    separatePerson: (channel, id) =>
      `${id} ditambahkan sebagai orang baru. Jika id itu milik seseorang di "people", pindahkan ke entrinya sebagai ${channel}: "${id}".`,
    start: (command) => `Jalankan Caraka dengan:\n  ${command}`,
    running: 'Caraka sedang berjalan dan memuat config dengan sendirinya.',
    ready: 'Semua siap.',
    nothingSaved: 'Dihentikan. Tidak ada yang disimpan.',
    savedWithoutAdapter: (command) => `Yang lain sudah tersimpan. Pasang adapternya nanti dengan:\n  ${command}`,
    flags: {
      workspace: 'folder tempat agen bekerja',
      noWorkspace: 'siapkan gateway yang semua workspace-nya ada di mesin lain',
      agent: 'agen untuk workspace itu (bawaan: yang ditemukan di sini)',
      install: 'pasang adapter agen bila belum ada',
      noInstall: 'jangan tawarkan pemasangannya',
      sandbox: 'jalankan perintah agen di sandbox-nya, tanpa kartu',
      noSandbox: 'tetap pakai kartu untuk setiap perintah dan suntingan',
      language: 'bahasa yang dipakai Caraka',
      memory: 'tempat catatan disimpan',
      memoryEndpoint: 'alamat Titen; kuncinya diambil dari CARAKA_TITEN_API_KEY',
      tokenFile: 'baca token bot dari berkas, atau dari masukan standar dengan -',
      allowFrom: 'izinkan pengirim ini tanpa pemasangan; boleh diulang',
      apiRoot: 'alamat server API yang Anda jalankan sendiri',
      proxy: 'hubungi aplikasi chat lewat proxy ini (bawaan: HTTPS_PROXY)',
      noInput: 'jangan bertanya, walau di terminal',
      noToken: 'Token di baris perintah terlihat di daftar proses dan riwayat shell. Pakai --token-file.',
      noSuchChannel: (names) => `Itu bukan kanal. Pakai salah satu dari: ${names}. Folder ditulis setelah --workspace.`,
    },
    machine: {
      ready: (node) => `Mesin ini bisa menjalankan Caraka (Node ${node}).`,
      oldNode: (node, oldest) => `Caraka butuh Node ${oldest} atau lebih baru, sedangkan ini ${node}. Perbarui dulu.`,
      windows: 'Caraka butuh Linux atau macOS. Di Windows, jalankan di dalam WSL.',
      unwritable: (home) => `Tidak bisa menulis di ${home}. Arahkan CARAKA_HOME ke folder milik Anda.`,
      inUse: (home) => `${home} sudah berisi folder lain. Arahkan CARAKA_HOME ke folder kosong atau folder baru.`,
      native: (name, root, why) =>
        `${name} gagal dimuat (${why}). Jalankan \`npm rebuild\` di ${root} dengan versi Node ini.`,
      noGit:
        'git tidak ada di PATH. Tugas tetap berjalan, tetapi perubahannya baru bisa ditampilkan setelah git dipasang.',
    },
    workspace: {
      which: 'Di folder mana agen akan bekerja?',
      another: (slugs) => `Sudah ada ${slugs}. Tambah folder lain? (Enter untuk melewati)`,
      needed: 'Ketik path folder proyek, misalnya ~/dev/toko. Bila semua proyek Anda ada di mesin lain, ketik -.',
      neededFlag:
        'Sebutkan folder proyek dengan --workspace PATH. Bila semua proyek Anda ada di mesin lain, tambahkan --no-workspace.',
      none: 'Mesin ini belum punya workspace. Tambahkan dengan `caraka workspace add FOLDER`, atau tambahkan mesin lain dengan `caraka machine add NAMA`.',
      ours: (path) => `${path} berisi berkas dan rahasia milik Caraka. Pilih folder proyek.`,
      wide: (path) =>
        `Agen boleh membaca workspace tanpa bertanya, padahal ${path} memuat semua berkas Anda. Pilih folder sebuah proyek.`,
      chosen: (slug, path, agent, sandbox) =>
        `Workspace @${slug}: ${path}, dengan ${agent}${sandbox ? ' di sandbox-nya' : ''}`,
      offerRoot: (folder) =>
        `Apakah Anda ingin bisa menambahkan repositori lain di ${folder} dari chat, dengan /ws add?`,
      flagNeedsOne: (flag) => `${flag} adalah pengaturan satu workspace. Sebutkan foldernya dengan --workspace PATH.`,
    },
    agent: {
      which: 'Agen mana yang akan bekerja?',
      found: 'ada di mesin ini',
      notFound: 'tidak ditemukan di mesin ini',
      sample: 'hanya untuk mencoba Caraka',
      unknown: (id, ids) => `Tidak ada preset bernama "${id}". Isi --agent dengan salah satu dari: ${ids}.`,
      offer: (agent, pinned, folder) => `Caraka berbicara dengan ${agent} lewat ${pinned}. Pasang di ${folder}?`,
      notInstalled: (agent, command) => `${agent} baru bisa menerima tugas setelah adapternya dipasang:\n  ${command}`,
      installYourself: (agent, program) => `${agent} baru bisa menerima tugas setelah "${program}" ada di PATH.`,
      installing: (pinned) => `Memasang ${pinned}`,
      installed: (pinned) => `${pinned} terpasang`,
      signIn: (agent, command) => `Bila belum masuk ke ${agent} di mesin ini, jalankan:\n  ${command}`,
    },
    sandbox: {
      about:
        'Di dalam sandbox, agen menyunting dan menjalankan perintah tanpa bertanya setiap kali. Perintah hanya bisa menulis ke folder ini, dan tidak bisa membaca kredensial Anda. Anda tetap ditanya sebelum perintah keluar dari sandbox atau menghubungi host baru.',
      turnOn: 'Aktifkan sandbox? (disarankan)',
      leftOff:
        'Sandbox berfungsi di sini, dan mengurangi sebagian besar kartu. Aktifkan dengan --sandbox, atau /sandbox di chat.',
      onceMended: (reason) =>
        `Sandbox bisa mengurangi sebagian besar kartu. ${reason}\nSetelah itu, kirim /sandbox di chat untuk mengaktifkannya.`,
      notWorking: (reason) => `Sandbox aktif tetapi tidak berfungsi, jadi perintah akan memerlukan kartu. ${reason}`,
      impossible: (reason) => `${reason} Hilangkan --sandbox, atau pilih --agent lain.`,
    },
    memory: {
      which: 'Di mana Caraka menyimpan ingatannya antarsesi?',
      providers: {
        local: { label: 'Di mesin ini', hint: 'tanpa pengaturan' },
        titen: { label: 'Di Titen', hint: 'server memori yang Anda jalankan' },
        none: { label: 'Tidak disimpan', hint: 'tanpa memori' },
      },
      where: 'Alamat Titen',
      howTo: 'Titen menampilkan kuncinya sekali, saat Anda menjalankan `titen bootstrap`.',
      key: 'Kunci Titen',
      refused: 'Titen menolak kunci ini. Salin ulang kuncinya secara utuh.',
      remote: (host) => `Catatan, prompt, dan jawaban akan dikirim keluar dari mesin ini ke ${host}.`,
      connected: (host) => `Terhubung ke Titen di ${host}`,
      unreachable: (host) =>
        `Titen tidak menjawab di ${host}, jadi kuncinya belum diperiksa. Sementara itu tugas berjalan tanpa memori.`,
    },
    secret: {
      noFile: (flag) =>
        `Berkas pada ${flag} tidak ada. Isi dengan path berkas berisi rahasianya, atau - untuk masukan standar.`,
      needed: (variable) => `Isikan ke ${variable}, atau jalankan perintah ini di terminal.`,
      overridden: (variable) => `${variable} berisi nilai lain dan mengalahkan yang ini. Hapus variabel itu.`,
    },
    pairing: {
      confirm: (name, id) => `Izinkan ${name}, id ${id}, menjalankan tugas di mesin ini?`,
      declined: 'Tidak dipasangkan. Kode tadi tidak berlaku lagi; ini yang baru.',
      expired: (minutes) => `Tidak ada yang memasangkan dalam ${minutes} menit. Ulangi penyiapan untuk kode baru.`,
    },
  },
);
