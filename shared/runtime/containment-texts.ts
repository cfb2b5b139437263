import { catalogue } from '../base/catalogue.ts';

const EXPOSED = "Agents are not contained, so one could read Caraka's secrets or approve itself";
const TERBUKA = 'Agen tidak diisolasi, sehingga bisa membaca rahasia Caraka atau memberi izin untuk dirinya sendiri';

export const containmentTexts = catalogue(
  {
    on: "Agents are contained: Caraka's secrets, sockets and database are hidden from them.",
    off: `${EXPOSED}: the config sets \`containment: false\`.`,
    unsupported: `${EXPOSED}: containment needs Linux.`,
    missing: (command?: string) =>
      `${EXPOSED}. Install bubblewrap, then start Caraka afresh${command ? `: ${command}` : '.'}`,
    broken: (detail: string) =>
      `${EXPOSED}: bubblewrap does not work here (${detail}). docs/containment.md has the usual causes.`,
  },
  {
    on: 'Agen diisolasi: rahasia, soket, dan basis data Caraka tersembunyi darinya.',
    off: `${TERBUKA}: konfigurasi memuat \`containment: false\`.`,
    unsupported: `${TERBUKA}: isolasi memerlukan Linux.`,
    missing: (command?: string) =>
      `${TERBUKA}. Pasang bubblewrap, lalu jalankan ulang Caraka${command ? `: ${command}` : '.'}`,
    broken: (detail: string) =>
      `${TERBUKA}: bubblewrap tidak berfungsi di sini (${detail}). Penyebab umumnya ada di docs/containment.md.`,
  },
);
