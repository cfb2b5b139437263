import { catalogue } from '../base/catalogue.ts';

const NOT_CONTAINED_ENGLISH = "Agents are not contained, so one could read Caraka's secrets or approve itself";
const NOT_CONTAINED_INDONESIAN =
  'Agen tidak diisolasi, sehingga bisa membaca rahasia Caraka atau memberi izin untuk dirinya sendiri';

export const containmentTexts = catalogue(
  {
    on: "Agents are contained: Caraka's secrets, sockets and database are hidden from them.",
    off: `${NOT_CONTAINED_ENGLISH}: the config sets \`containment: false\`.`,
    unsupported: `${NOT_CONTAINED_ENGLISH}: containment needs Linux.`,
    missing: (command?: string) =>
      `${NOT_CONTAINED_ENGLISH}. Install bubblewrap, then start Caraka afresh${command ? `: ${command}` : '.'}`,
    broken: (detail: string) =>
      `${NOT_CONTAINED_ENGLISH}: bubblewrap does not work here (${detail}). docs/containment.md has the usual causes.`,
  },
  {
    on: 'Agen diisolasi: rahasia, soket, dan basis data Caraka tersembunyi darinya.',
    off: `${NOT_CONTAINED_INDONESIAN}: konfigurasi memuat \`containment: false\`.`,
    unsupported: `${NOT_CONTAINED_INDONESIAN}: isolasi memerlukan Linux.`,
    missing: (command?: string) =>
      `${NOT_CONTAINED_INDONESIAN}. Pasang bubblewrap, lalu jalankan ulang Caraka${command ? `: ${command}` : '.'}`,
    broken: (detail: string) =>
      `${NOT_CONTAINED_INDONESIAN}: bubblewrap tidak berfungsi di sini (${detail}). Penyebab umumnya ada di docs/containment.md.`,
  },
);
