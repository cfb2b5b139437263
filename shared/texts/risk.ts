// Why a request is high-risk. Each text names the part that keeps the card.
import { code, md } from '../markdown/write.ts';
import { catalogue } from './catalogue.ts';

export const riskTexts = catalogue(
  {
    tool: (part: string) => md`Caraka cannot tell what ${code(part)} does.`,
    command: (part: string) => md`${code(part)} is not known to be safe.`,
    syntax: (part: string) => md`Caraka cannot follow the shell at ${code(part)}.`,
    value: (part: string) => md`The value of ${code(part)} is not known until it runs.`,
    variable: (part: string) => md`Setting ${code(part)} can change what runs.`,
    outside: (part: string) => md`${code(part)} leads outside the workspace.`,
    credential: (part: string) => md`It reaches ${code(part)}, which may hold credentials.`,
    ignored: (part: string) => md`It reaches ${code(part)}, which git ignores, so it may hold secrets.`,
    settings: (part: string) => md`${code(part)} controls what git, an agent or another tool runs.`,
    made: (part: string) => md`It relies on ${code(part)}, which the same command makes.`,
    loses: (part: string) => md`It can delete or discard ${code(part)}.`,
    large: (part: string) => md`${code(part)} covers too much to check.`,
  },
  {
    tool: (part) => md`Caraka tidak bisa memastikan apa yang dilakukan ${code(part)}.`,
    command: (part) => md`${code(part)} belum dikenal sebagai perintah yang aman.`,
    syntax: (part) => md`Caraka tidak memahami sintaks shell pada ${code(part)}.`,
    value: (part) => md`Nilai ${code(part)} baru diketahui saat dijalankan.`,
    variable: (part) => md`Mengatur ${code(part)} bisa mengubah apa yang dijalankan.`,
    outside: (part) => md`${code(part)} mengarah ke luar workspace.`,
    credential: (part) => md`Permintaan ini menjangkau ${code(part)}, yang mungkin berisi kredensial.`,
    ignored: (part) => md`Permintaan ini menjangkau ${code(part)}, yang diabaikan git, jadi mungkin berisi rahasia.`,
    settings: (part) => md`${code(part)} menentukan apa yang dijalankan git, agen, atau alat lain.`,
    made: (part) => md`Perintah ini bergantung pada ${code(part)}, yang dibuatnya sendiri.`,
    loses: (part) => md`Permintaan ini bisa menghapus atau membuang ${code(part)}.`,
    large: (part) => md`Cakupan ${code(part)} terlalu besar untuk diperiksa.`,
  },
);
