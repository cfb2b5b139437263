// Markdown texts for a checkpoint that failed.

import { catalogue } from '../../../shared/base/catalogue.ts';
import { code, md } from '../../../shared/markdown/write.ts';
import { LIMITS } from './limits.ts';

const DAYS_KEPT = LIMITS.ageMs / (24 * 3600_000);

export const checkpointFailureTexts = catalogue(
  {
    'too-large': (_detail: string) =>
      'The workspace or its changes are too large. Add generated folders and data to `.gitignore`.',
    'too-slow': (_detail: string) =>
      'Reading the workspace is taking too long. Check that `git status` works there, and add large folders to `.gitignore`.',
    'no-space': (_detail: string) => 'The disk is full, or nearly so. Free some space on your computer.',
    'no-git': (_detail: string) => 'Undo needs git 2.31 or later. Install it on your computer, then restart Caraka.',
    stopped: (_detail: string) => 'The work was stopped. Try again.',
    'no-checkpoint': (_detail: string) =>
      `Its checkpoint has expired. A workspace keeps the checkpoints of its last ${LIMITS.turns} tasks for ${DAYS_KEPT} days, and fewer if they are large.`,
    busy: (_detail: string) => 'Work is running in this workspace. Wait for it or `/stop` it, then try again.',
    error: (detail: string) => md`The system said: ${code(detail)}`,
  },
  {
    'too-large': () =>
      'Workspace atau perubahannya terlalu besar. Tambahkan folder hasil build dan data ke `.gitignore`.',
    'too-slow': () =>
      'Membaca workspace terlalu lama. Pastikan `git status` berjalan di sana, dan tambahkan folder besar ke `.gitignore`.',
    'no-space': () => 'Disk penuh atau hampir penuh. Kosongkan sebagian ruang di komputer Anda.',
    'no-git': () =>
      'Fitur urungkan memerlukan git 2.31 atau yang lebih baru. Pasang di komputer Anda, lalu mulai ulang Caraka.',
    stopped: () => 'Pekerjaannya dihentikan. Coba lagi.',
    'no-checkpoint': () =>
      `Checkpoint-nya sudah kedaluwarsa. Workspace menyimpan checkpoint ${LIMITS.turns} tugas terakhir selama ${DAYS_KEPT} hari, dan lebih sedikit jika ukurannya besar.`,
    busy: () => 'Ada pekerjaan yang berjalan di workspace ini. Tunggu atau `/stop` dulu, lalu coba lagi.',
    error: (detail) => md`Pesan dari sistem: ${code(detail)}`,
  },
);
