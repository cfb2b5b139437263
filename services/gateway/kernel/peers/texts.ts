import { catalogue } from '../../../../shared/base/catalogue.ts';

export const peerTexts = catalogue(
  {
    internalError: 'Caraka had an internal error. `caraka ctl logs` has the details.',
    bug: 'Caraka could not handle that, and nothing was run. Try again; `caraka ctl logs` has the details.',
  },
  {
    internalError: 'Caraka mengalami kesalahan internal. Rinciannya ada di `caraka ctl logs`.',
    bug: 'Caraka tidak bisa memprosesnya, dan tidak ada yang dijalankan. Coba lagi; rinciannya ada di `caraka ctl logs`.',
  },
);
