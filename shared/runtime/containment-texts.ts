import { catalogue } from '../base/catalogue.ts';

const NOT_CONTAINED_EN = "Agents are not contained, so one could read Caraka's secrets or approve itself";
const NOT_CONTAINED_ID =
  'Agen tidak diisolasi, sehingga bisa membaca rahasia Caraka atau memberi izin untuk dirinya sendiri';

export const containmentTexts = catalogue(
  {
    on: "Agents are contained: Caraka's secrets, sockets and database are hidden from them.",
    off: `${NOT_CONTAINED_EN}: the config sets \`containment: false\`.`,
    unsupported: `${NOT_CONTAINED_EN}: containment needs Linux.`,
    missing: (command?: string) =>
      `${NOT_CONTAINED_EN}. Install bubblewrap, then start Caraka afresh${command ? `: ${command}` : '.'}`,
    broken: (detail: string) =>
      `${NOT_CONTAINED_EN}: bubblewrap does not work here (${detail}). docs/containment.md has the usual causes.`,
  },
  {
    on: 'Agen diisolasi: rahasia, soket, dan basis data Caraka tersembunyi darinya.',
    off: `${NOT_CONTAINED_ID}: konfigurasi memuat \`containment: false\`.`,
    unsupported: `${NOT_CONTAINED_ID}: isolasi memerlukan Linux.`,
    missing: (command?: string) =>
      `${NOT_CONTAINED_ID}. Pasang bubblewrap, lalu jalankan ulang Caraka${command ? `: ${command}` : '.'}`,
    broken: (detail: string) =>
      `${NOT_CONTAINED_ID}: bubblewrap tidak berfungsi di sini (${detail}). Penyebab umumnya ada di docs/containment.md.`,
  },
);
