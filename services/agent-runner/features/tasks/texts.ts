// Messages that say why an order to steer, stop or answer a run had no effect.
import { catalogue } from '../../../../shared/base/catalogue.ts';

export const taskTexts = catalogue(
  {
    notOpen: 'The agent is no longer waiting for that.',
    notSteered: 'The agent could not take that message in the middle of its task.',
  },
  {
    notOpen: 'Agen sudah tidak menunggu itu lagi.',
    notSteered: 'Agen tidak bisa menerima pesan itu di tengah tugasnya.',
  },
);
