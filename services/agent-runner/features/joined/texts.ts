import { catalogue } from '../../../../shared/base/catalogue.ts';

export const joinedTexts = catalogue(
  { ownConfig: "A joined machine's config can be changed only on that machine." },
  { ownConfig: 'Konfigurasi mesin yang bergabung hanya bisa diubah di mesin itu.' },
);
