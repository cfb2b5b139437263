// Describes people and deliveries in plain text, so that receipts and the dashboard use the same words.
import { catalogue } from '../base/catalogue.ts';
import type { Row } from './rows.ts';

type Delivery = Row<'deliveries'>;

/** Gives `lead (telegram:88123456)`, or only the id for someone who had no entry in `people`. */
export const nameAndId = (person: unknown, actor: string) =>
  typeof person === 'string' ? `${person} (${actor})` : actor;

export const deliveryTexts = catalogue(
  {
    reasons: {
      own: 'where it was asked',
      decider: 'to decide',
      second: 'as second approver',
      confirm: 'to confirm on a second channel',
      unanswered: 'escalated: no answer',
      unreachable: 'escalated: channel down',
      requested: 'at their request',
    } satisfies Record<Delivery['why'], string>,
    endings: {
      replaced: 'replaced by a newer card',
      void: 'voided',
      failed: 'failed to send',
    } satisfies Record<NonNullable<Delivery['ending']>, string>,
  },
  {
    reasons: {
      own: 'di tempat asalnya',
      decider: 'untuk memutuskan',
      second: 'sebagai penyetuju kedua',
      confirm: 'untuk konfirmasi di kanal kedua',
      unanswered: 'eskalasi: tidak dijawab',
      unreachable: 'eskalasi: kanal mati',
      requested: 'atas permintaannya',
    },
    endings: {
      replaced: 'diganti kartu yang lebih baru',
      void: 'dibatalkan',
      failed: 'gagal terkirim',
    },
  },
);
