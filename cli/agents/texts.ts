import { catalogue } from '../../shared/base/catalogue.ts';

/** The texts of `caraka agents`. They are plain text, not markdown. */
export const agentTexts = catalogue(
  {
    help: {
      list: 'show every preset, those on this machine first',
      install: "install the version of an agent's package that its preset was tried with",
      test: 'check that an agent is signed in, answers, asks before writing and resumes, and that its sandbox holds',
    },
    columns: ['ID', 'AGENT', 'HERE', 'VERIFIED'],
    presence: { ready: 'ready', detected: 'needs its adapter', absent: 'not found' },
    installable: 'can be installed',
    verified: { asking: 'asks first', handshake: 'handshake only', docs: 'never run' },
    next: (install: string, test: string) => `Install one: ${install}\nTry it out:  ${test}`,
    test: {
      begin: (agent: string) => `Giving ${agent} a few short tasks in a scratch folder. Every request is rejected.`,
      waiting: (agent: string) => `Waiting for ${agent}`,
      signedIn: 'It is signed in.',
      signedOut: 'It is not signed in.',
      answers: 'It answers.',
      noAnswer: 'It did not answer.',
      asks: 'It asks before writing, and takes no for an answer.',
      wroteUnapproved: 'It wrote a file without approval.',
      neverTried: 'It neither asked nor wrote, so whether it asks is unknown.',
      resumes: 'It continues its session after a restart.',
      forgets: 'It did not remember its session after a restart.',
      noModel: 'It has no model to remember with, so resuming is not checked.',
      sandboxBroken: 'Its sandbox does not work here, so workspaces keep every card.',
      sandboxNotTried: 'It did not run the test script in its sandbox, so the sandbox is unproven.',
      sandbox: {
        writes: {
          held: 'Its sandbox stops writes outside the workspace.',
          failed: 'A command wrote outside its sandbox.',
        },
        secrets: {
          held: 'Its sandbox hides your home folder, credential files and secret variables.',
          failed: 'A command in its sandbox read a secret.',
        },
        hooks: { held: 'Its sandbox protects git hooks.', failed: 'A command in its sandbox planted a git hook.' },
        network: {
          held: "Its sandbox blocks this machine's services.",
          failed: 'A command in its sandbox reached a service on this machine.',
        },
        commits: { held: 'It can commit in its sandbox.', failed: 'It could not commit in its sandbox.' },
      },
      failed: (agent: string) => `${agent} did not pass.`,
    },
  },
  {
    help: {
      list: 'tampilkan semua preset, mulai dari yang ada di mesin ini',
      install: 'pasang paket agen dalam versi yang sudah dicoba dengan presetnya',
      test: 'periksa apakah agen sudah login, menjawab, meminta izin sebelum menulis, melanjutkan sesi, dan sandbox-nya aman',
    },
    columns: ['ID', 'AGEN', 'DI SINI', 'TERUJI'],
    presence: { ready: 'siap', detected: 'perlu adapter', absent: 'tidak ditemukan' },
    installable: 'bisa dipasang',
    verified: { asking: 'meminta izin dulu', handshake: 'hanya handshake', docs: 'belum pernah dijalankan' },
    next: (install, test) => `Untuk memasang: ${install}\nUntuk mencoba:  ${test}`,
    test: {
      begin: (agent) => `Memberi ${agent} beberapa tugas singkat di folder sementara. Semua permintaan izin ditolak.`,
      waiting: (agent) => `Menunggu ${agent}`,
      signedIn: 'Sudah login.',
      signedOut: 'Belum login.',
      answers: 'Menjawab.',
      noAnswer: 'Tidak menjawab.',
      asks: 'Meminta izin sebelum menulis, dan mematuhi penolakan.',
      wroteUnapproved: 'Menulis berkas tanpa persetujuan.',
      neverTried: 'Tidak meminta izin dan tidak menulis, jadi belum diketahui apakah ia meminta izin.',
      resumes: 'Melanjutkan sesinya setelah dimulai ulang.',
      forgets: 'Tidak ingat sesinya setelah dimulai ulang.',
      noModel: 'Tidak punya model untuk mengingat, jadi kelanjutan sesinya tidak diperiksa.',
      sandboxBroken: 'Sandbox-nya tidak berfungsi di sini, jadi semua kartu tetap muncul.',
      sandboxNotTried: 'Tidak menjalankan skrip uji di sandbox, jadi sandbox-nya belum terbukti.',
      sandbox: {
        writes: {
          held: 'Sandbox mencegah penulisan di luar workspace.',
          failed: 'Sebuah perintah menulis di luar sandbox.',
        },
        secrets: {
          held: 'Sandbox menyembunyikan folder home, berkas kredensial, dan variabel rahasia.',
          failed: 'Sebuah perintah di sandbox membaca rahasia.',
        },
        hooks: { held: 'Sandbox melindungi hook git.', failed: 'Sebuah perintah di sandbox menanam hook git.' },
        network: {
          held: 'Sandbox menutup akses ke layanan di mesin ini.',
          failed: 'Sebuah perintah di sandbox menjangkau layanan di mesin ini.',
        },
        commits: { held: 'Bisa membuat commit di sandbox.', failed: 'Tidak bisa membuat commit di sandbox.' },
      },
      failed: (agent) => `${agent} tidak lolos uji.`,
    },
  },
);
