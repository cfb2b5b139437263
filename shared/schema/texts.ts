import { catalogue } from '../base/catalogue.ts';

export const storeTexts = catalogue(
  {
    locked: (home: string) => `Another gateway is using ${home}. Stop it first with: caraka stop`,
    newer: (path: string) =>
      `${path} was written by a newer Caraka and has not been touched. Update Caraka to open it.`,
    corrupt: (path: string) =>
      `${path} is damaged and has not been touched. Restore a backup, or move the file away to start with no history.`,
    homeDeleted: (home: string) => `${home} was deleted while Caraka was running.`,
    unwritable: (why: string) =>
      `The database cannot be written (${why}). Caraka takes no tasks or decisions until it can. Free some disk space on the computer.`,
  },
  {
    locked: (home) => `Gateway lain sedang memakai ${home}. Hentikan dulu dengan: caraka stop`,
    newer: (path) => `${path} ditulis oleh Caraka yang lebih baru dan tidak diubah. Perbarui Caraka untuk membukanya.`,
    corrupt: (path) =>
      `${path} rusak dan tidak diubah. Pulihkan cadangan, atau pindahkan berkas itu untuk mulai tanpa riwayat.`,
    homeDeleted: (home) => `${home} dihapus saat Caraka sedang berjalan.`,
    unwritable: (why) =>
      `Basis data tidak bisa ditulis (${why}). Caraka tidak menerima tugas atau keputusan sampai bisa lagi. Kosongkan ruang disk di komputer.`,
  },
);
