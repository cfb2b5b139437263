import { catalogue } from '../../../../shared/base/catalogue.ts';

export const peerTexts = catalogue(
  {
    internalError: 'Caraka had an internal error. On the computer, `caraka ctl logs` has the details.',
    bug: 'Caraka could not handle that, and nothing was run. Try again. On the computer, `caraka ctl logs` has the details.',
  },
  {
    internalError: 'Caraka mengalami kesalahan internal. Rinciannya ada di `caraka ctl logs` di komputer.',
    bug: 'Caraka tidak bisa memprosesnya, dan tidak ada yang dijalankan. Coba lagi. Rinciannya ada di `caraka ctl logs` di komputer.',
  },
);
