// Messages that say why an order to steer, stop or answer a run had no effect.
import { catalogue } from '../../../../shared/base/catalogue.ts';

export const taskTexts = catalogue(
  {
    notOpen: 'The agent is no longer waiting for that.',
    notSteered: 'The running turn could not take that.',
  },
  {
    notOpen: 'Agen sudah tidak menunggu itu lagi.',
    notSteered: 'Giliran yang sedang berjalan tidak bisa menerimanya.',
  },
);
