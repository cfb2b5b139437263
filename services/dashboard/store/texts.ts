import { catalogue } from '../../../shared/base/catalogue.ts';

export const storeTexts = catalogue(
  {
    otherVersion:
      'The database is from another version of Caraka. Run `caraka start` with the newest one, then open its dashboard.',
  },
  {
    otherVersion:
      'Basis data ini dari versi Caraka yang lain. Jalankan `caraka start` dengan versi terbaru, lalu buka dasbornya.',
  },
);
