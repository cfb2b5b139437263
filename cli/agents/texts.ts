import { catalogue } from '../../shared/base/catalogue.ts';

/** The texts of `caraka agents`. They are plain text, not markdown. */
export const agentTexts = catalogue(
  {
    help: {
      list: 'show every preset, those on this machine first',
      install: "install the version of an agent's package that its preset was tried with",
      test: 'check that an agent is signed in, answers, asks before writing and resumes',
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
      failed: (agent: string) => `${agent} did not pass.`,
    },
  },
  {
    help: {
      list: 'tampilkan semua preset, mulai dari yang ada di mesin ini',
      install: 'pasang paket agen dalam versi yang sudah dicoba dengan presetnya',
      test: 'periksa apakah agen sudah login, menjawab, meminta izin sebelum menulis, dan melanjutkan sesi',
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
      failed: (agent) => `${agent} tidak lolos uji.`,
    },
  },
);
