// The texts that the runner adds to an approval card.
import { catalogue } from '../../../../shared/base/catalogue.ts';

export const cardTexts = catalogue(
  {
    /** The reason on a card for a call that matches an `ask` rule. Plain text, not markdown. */
    restricted: (file: string) => `A rule in ${file} says that this needs approval.`,
    partlyHidden: 'Part of it looks like a secret and is hidden here.',
    replacesFile: 'replaces all that the file now holds',
  },
  {
    restricted: (file) => `Menurut aturan di ${file}, ini perlu persetujuan.`,
    partlyHidden: 'Sebagian isinya tampak seperti rahasia dan disembunyikan di sini.',
    replacesFile: 'mengganti seluruh isi berkas yang sekarang',
  },
);
export type CardTexts = typeof cardTexts.en;
