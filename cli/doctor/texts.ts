import { catalogue } from '../../shared/base/catalogue.ts';

/** These texts are printed in a terminal, so they are plain text, not markdown. */
const NOT_CONFINED_ENGLISH = 'Channels are not confined, so a flaw in one could expose every secret and workspace';
const NOT_CONFINED_INDONESIAN =
  'Kanal tidak dikurung, sehingga celah di salah satunya bisa membuka semua rahasia dan workspace';

export const doctorTexts = catalogue(
  {
    titles: {
      machine: 'Machine',
      config: 'Config',
      files: 'Files',
      workspaces: 'Workspace',
      agents: 'Agent',
      people: 'People',
      containment: 'Containment',
      proxy: 'Proxy',
      channels: 'Channel',
      memory: 'Memory',
      review: 'Review page',
      gateway: 'Gateway',
      machines: 'Joined',
      database: 'Database',
      audit: 'Audit log',
      services: 'Services',
    },
    notJoined: (host: string, machine: string) =>
      `This machine has no enrolment as ${machine}. Run 'caraka machine add ${machine}' on ${host}, and join with its code.`,
    gatewayAnswers: (host: string, machine: string) => `${host} answers. This machine has joined it as ${machine}.`,
    machineOffline: (summary: string) => `${summary}. Its tasks wait. If it is awake, run 'caraka doctor' there.`,
    rightsWithoutMachine: (machine: string) =>
      `config.yaml has "machines.${machine}", but no such machine has joined. Correct the name, or run \`caraka machine add ${machine}\`.`,
    fixFlag: 'make the repairs that are safe',
    fixable: '`caraka doctor --fix` repairs this.',
    fixed: 'Now repaired.',
    summary: (failures: number, warnings: number) =>
      failures || warnings ? `To fix: ${failures}. Warnings: ${warnings}.` : 'All is well.',
    open: (path: string) => `${path} is open to other users.`,
    private: 'Only you can read the secrets and the database.',
    confinement: {
      on: 'Channels are confined: each sees only its own secrets and state.',
      off: `${NOT_CONFINED_ENGLISH}: the config sets \`containment: false\`.`,
      unsupported: `${NOT_CONFINED_ENGLISH}: that needs Linux.`,
      missing: `${NOT_CONFINED_ENGLISH}: bubblewrap is not installed.`,
      broken: (detail: string) =>
        `${NOT_CONFINED_ENGLISH}: Node does not start inside bubblewrap (${detail}). docs/containment.md has the usual causes.`,
      needsRestart: (services: string) => `Started without confinement: ${services}. Run \`caraka ctl restart\`.`,
    },
    leftEnvironment: 'A bridge that was killed left a copy of your environment in secrets/.',
    diskFull: (megabytes: number) =>
      `Only ${megabytes} MB are free, and Caraka takes no task on a full disk. Free some space.`,
    stopped: 'Not running. Start with `caraka start`.',
    seeLog: (service: string) => `See \`caraka ctl logs ${service}\`.`,
    noFolder: (slug: string, path: string) =>
      `@${slug}: there is no folder ${path}. Put it back, or run \`caraka workspace remove ${slug}\`.`,
    unwritable: (slug: string, path: string) =>
      `@${slug}: you may not read and write ${path}. Change its owner or mode.`,
    agent: (name: string, command: string, signedIn?: boolean) =>
      `${name}, ${signedIn ? 'signed in' : 'sign-in not checked'}: ${command}`,
    noCommand: (name: string, command: string, pinned?: string) =>
      `${name} needs "${command}". ${pinned ? 'Install it with `caraka init --install`.' : 'Install it, or put it on PATH.'}`,
    needsNode: (name: string, least: number) =>
      `${name} needs Node ${least} or newer. Install one, as with \`nvm install ${least}\`, and add its folder to the end of PATH.`,
    noRoute: (slug: string, name: string) => `@${slug} has a driver that ${name} lacks. Take it out of the config.`,
    mayNotAsk: (slug: string, name: string, file?: string) =>
      `In @${slug}, ${name} may not ask before it acts, so it cannot work through cards. ${file ? `Remove ${file}.` : 'Use an ACP preset with asksPermission.'}`,
    readsCredentials: (slug: string, name: string) =>
      `In @${slug}, ${name} can read credential files such as .env without a card, and Caraka cannot stop that. Keep secrets out of its reach, or use another agent.`,
    sandboxed: (slug: string, test: string) => `@${slug} runs commands in the agent's sandbox. To prove it: ${test}`,
    noSandbox: (slug: string, why: string) => `The sandbox of @${slug} is not in force, so every card is back. ${why}`,
    sandboxNeedsAcp: (name: string) => `${name} has a sandbox only over ACP, so install its adapter.`,
    brokenSettings: (slug: string, name: string, file: string) =>
      `In @${slug}, ${name} will not start, because ${file} cannot be read and may forbid it some things. Fix that file's syntax.`,
    signedOut: (name: string, command?: string) =>
      `${name} is not signed in. ${command ? `Run "${command}".` : 'Sign in.'}`,
    idNotServed: (name: string, channel: string) =>
      `${name} has an id on ${channel}, which is not set up, so no card reaches them there. Run \`caraka init ${channel}\`.`,
    idsWithoutEntry: (ids: string) =>
      `An id in allowFrom with no entry in people counts as a separate person, who has no confirmOn and could be an approver's other account. Add to people: ${ids}.`,
    tasksRefused: (slug: string, agent: string, setting: string) =>
      `In @${slug}, ${agent} may act without asking, so ${setting} refuses its tasks. Use an agent that asks first.`,
    oneTapWithoutSandbox: (slug: string, setting: string) =>
      `The sandbox of @${slug} is off, so despite ${setting} an ordinary command takes one tap, and can run any code. Turn it on with /sandbox.`,
    onlySecondApprover: (slug: string, name: string) =>
      `${name} is the only name in secondApproval of @${slug}, so their own high-stakes requests are refused. Add another name.`,
    noChannel: 'No chat app is connected. Connect one with `caraka init`.',
    secretFrom: (name: string, source: string) => `${name} comes from ${source}`,
    noSecret: (name: string, variable: string, init: string) =>
      `There is no ${name} in secrets/, and ${variable} is not set. Run \`caraka init ${init}\`.`,
    setUpAgain: (why: string, channel: string) => `${why} Set-up is \`caraka init ${channel}\`.`,
    proxy: (host: string, source: string) => `${host}, from ${source}, takes connections.`,
    proxyDown: (host: string, source: string) => `Nothing answers at ${host}. Start the proxy, or correct ${source}.`,
    noDatabase: 'None yet. The first start makes it.',
    sound: 'Sound, and the audit log is append-only.',
    unguarded:
      'A trigger that keeps the audit log append-only was dropped. Find out who opened state.db, and restore a backup.',
    tampered: (fault: string) => `${fault} Keep state.db as evidence, and restore a backup.`,
  },
  {
    titles: {
      machine: 'Mesin',
      config: 'Konfigurasi',
      files: 'Berkas',
      workspaces: 'Workspace',
      agents: 'Agen',
      people: 'Orang',
      containment: 'Isolasi',
      proxy: 'Proxy',
      channels: 'Kanal',
      memory: 'Memori',
      review: 'Tinjauan',
      database: 'Basis data',
      audit: 'Log audit',
      gateway: 'Gateway',
      machines: 'Bergabung',
      services: 'Layanan',
    },
    notJoined: (host, machine) =>
      `Mesin ini tidak terdaftar sebagai ${machine}. Jalankan 'caraka machine add ${machine}' di ${host}, lalu gabung dengan kodenya.`,
    gatewayAnswers: (host, machine) => `${host} menjawab. Mesin ini bergabung sebagai ${machine}.`,
    machineOffline: (summary) =>
      `${summary}. Tugasnya menunggu. Bila mesin itu menyala, jalankan 'caraka doctor' di sana.`,
    rightsWithoutMachine: (machine) =>
      `config.yaml memuat "machines.${machine}", tetapi mesin itu belum bergabung. Perbaiki namanya, atau jalankan \`caraka machine add ${machine}\`.`,
    fixFlag: 'lakukan perbaikan yang aman',
    fixable: '`caraka doctor --fix` bisa memperbaikinya.',
    fixed: 'Sudah diperbaiki.',
    summary: (failures, warnings) =>
      failures || warnings ? `Perlu diperbaiki: ${failures}. Peringatan: ${warnings}.` : 'Semua beres.',
    open: (path) => `${path} terbuka bagi pengguna lain.`,
    private: 'Hanya Anda yang bisa membaca rahasia dan basis data.',
    confinement: {
      on: 'Kanal dikurung: masing-masing hanya melihat rahasia dan datanya sendiri.',
      off: `${NOT_CONFINED_INDONESIAN}: konfigurasi memuat \`containment: false\`.`,
      unsupported: `${NOT_CONFINED_INDONESIAN}: itu memerlukan Linux.`,
      missing: `${NOT_CONFINED_INDONESIAN}: bubblewrap belum terpasang.`,
      broken: (detail) =>
        `${NOT_CONFINED_INDONESIAN}: Node tidak bisa berjalan di dalam bubblewrap (${detail}). Penyebab umumnya ada di docs/containment.md.`,
      needsRestart: (services) => `Berjalan tanpa kurungan: ${services}. Jalankan \`caraka ctl restart\`.`,
    },
    leftEnvironment: 'Caraka pernah dimatikan paksa dan meninggalkan salinan variabel lingkungan Anda di secrets/.',
    diskFull: (megabytes) =>
      `Ruang tersisa hanya ${megabytes} MB, dan Caraka tidak menerima tugas saat disk penuh. Kosongkan sebagian.`,
    stopped: 'Tidak berjalan. Jalankan dengan `caraka start`.',
    seeLog: (service) => `Lihat \`caraka ctl logs ${service}\`.`,
    noFolder: (slug, path) =>
      `@${slug}: folder ${path} tidak ada. Kembalikan, atau jalankan \`caraka workspace remove ${slug}\`.`,
    unwritable: (slug, path) => `@${slug}: Anda tidak boleh membaca dan menulis ${path}. Ubah pemilik atau modenya.`,
    agent: (name, command, signedIn) =>
      `${name}, ${signedIn ? 'sudah masuk' : 'status masuk tidak diperiksa'}: ${command}`,
    noCommand: (name, command, pinned) =>
      `${name} butuh "${command}". ${pinned ? 'Pasang dengan `caraka init --install`.' : 'Pasang, atau taruh di PATH.'}`,
    needsNode: (name, least) =>
      `${name} perlu Node ${least} atau yang lebih baru. Pasang, misalnya dengan \`nvm install ${least}\`, lalu tambahkan foldernya di akhir PATH.`,
    noRoute: (slug, name) => `@${slug} memakai driver yang tidak dimiliki ${name}. Hapus dari konfigurasi.`,
    mayNotAsk: (slug, name, file) =>
      `Di @${slug}, ${name} mungkin bertindak tanpa bertanya, jadi tidak bisa bekerja lewat kartu. ${file ? `Hapus ${file}.` : 'Pakai preset ACP dengan asksPermission.'}`,
    readsCredentials: (slug, name) =>
      `Di @${slug}, ${name} bisa membaca berkas kredensial seperti .env tanpa kartu, dan Caraka tidak bisa mencegahnya. Jauhkan rahasia dari jangkauannya, atau pakai agen lain.`,
    sandboxed: (slug, test) => `@${slug} menjalankan perintah di sandbox agen. Untuk membuktikannya: ${test}`,
    noSandbox: (slug, why) => `Sandbox @${slug} tidak berlaku, jadi semua kartu muncul lagi. ${why}`,
    sandboxNeedsAcp: (name) => `${name} hanya punya sandbox lewat ACP, jadi pasang adapternya.`,
    brokenSettings: (slug, name, file) =>
      `Di @${slug}, ${name} tidak akan dijalankan, karena ${file} tidak bisa dibaca dan mungkin berisi larangan untuknya. Perbaiki sintaks berkas itu.`,
    signedOut: (name, command) => `Belum masuk ke ${name}. ${command ? `Jalankan "${command}".` : 'Masuk dulu.'}`,
    idNotServed: (name, channel) =>
      `${name} punya id di ${channel}, yang belum disiapkan, jadi kartu tidak sampai ke sana. Jalankan \`caraka init ${channel}\`.`,
    idsWithoutEntry: (ids) =>
      `Id di allowFrom yang tidak ada di people dihitung sebagai orang tersendiri, tanpa confirmOn, padahal bisa jadi akun lain seorang penyetuju. Tambahkan ke people: ${ids}.`,
    tasksRefused: (slug, agent, setting) =>
      `Di @${slug}, ${agent} bisa bertindak tanpa bertanya, jadi ${setting} menolak tugasnya. Pakai agen yang bertanya dulu.`,
    oneTapWithoutSandbox: (slug, setting) =>
      `Sandbox @${slug} mati, jadi meski ada ${setting}, perintah biasa cukup satu ketukan dan bisa menjalankan kode apa pun. Nyalakan dengan /sandbox.`,
    onlySecondApprover: (slug, name) =>
      `${name} satu-satunya nama di secondApproval @${slug}, jadi permintaan berisiko tinggi darinya sendiri ditolak. Tambahkan nama lain.`,
    noChannel: 'Belum ada aplikasi chat yang terhubung. Hubungkan dengan `caraka init`.',
    secretFrom: (name, source) => `${name} diambil dari ${source}`,
    noSecret: (name, variable, init) =>
      `${name} tidak ada di secrets/, dan ${variable} tidak diisi. Jalankan \`caraka init ${init}\`.`,
    setUpAgain: (why, channel) => `${why} Pengaturannya lewat \`caraka init ${channel}\`.`,
    proxy: (host, source) => `${host}, dari ${source}, menerima koneksi.`,
    proxyDown: (host, source) => `Tidak ada jawaban dari ${host}. Jalankan proxy-nya, atau betulkan ${source}.`,
    noDatabase: 'Belum ada. Akan dibuat saat pertama dijalankan.',
    sound: 'Utuh, dan log auditnya hanya bisa ditambah.',
    unguarded:
      'Pemicu yang menjaga log audit telah dihapus. Cari tahu siapa yang membuka state.db, lalu pulihkan cadangan.',
    tampered: (fault) => `${fault} Simpan state.db sebagai bukti, lalu pulihkan cadangan.`,
  },
);
