import { catalogue } from '../../../../shared/base/catalogue.ts';

export const blobTexts = catalogue(
  {
    unwritable: (spool: string, why: string) =>
      `${spool} cannot be written (${why}). Files and long texts wait until it can. Free some disk space on the computer.`,
  },
  {
    unwritable: (spool, why) =>
      `${spool} tidak bisa ditulis (${why}). Berkas dan teks panjang menunggu sampai bisa lagi. Kosongkan ruang disk di komputer.`,
  },
);
