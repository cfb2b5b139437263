// The reasons that an approval card gives for a high-risk tool call. `part` is the command, word or path at fault.

import { catalogue } from '../../../shared/base/catalogue.ts';
import { code, md } from '../../../shared/markdown/write.ts';

export const riskTexts = catalogue(
  {
    unknownTool: (part: string) => md`Caraka cannot tell what ${code(part)} does.`,
    unknownCommand: (part: string) => md`${code(part)} is not known to be safe.`,
    unsupportedSyntax: (part: string) => md`Caraka cannot follow the shell at ${code(part)}.`,
    unknownValue: (part: string) => md`The value of ${code(part)} is not known until it runs.`,
    unsafeVariable: (part: string) => md`Setting ${code(part)} can change what runs.`,
    outsideWorkspace: (part: string) => md`${code(part)} leads outside the workspace.`,
    credentialFile: (part: string) => md`It reaches ${code(part)}, which may hold credentials.`,
    ignoredFile: (part: string) => md`It reaches ${code(part)}, which git ignores, so it may hold secrets.`,
    settingsFile: (part: string) => md`${code(part)} controls what git, an agent or another tool runs.`,
    createdByCommand: (part: string) => md`It relies on ${code(part)}, which the same command makes.`,
    dataLoss: (part: string) => md`It can delete or discard ${code(part)}.`,
    tooLarge: (part: string) => md`${code(part)} covers too much to check.`,
  },
  {
    unknownTool: (part) => md`Caraka tidak bisa memastikan apa yang dilakukan ${code(part)}.`,
    unknownCommand: (part) => md`${code(part)} belum dikenal sebagai perintah yang aman.`,
    unsupportedSyntax: (part) => md`Caraka tidak memahami sintaks shell pada ${code(part)}.`,
    unknownValue: (part) => md`Nilai ${code(part)} baru diketahui saat dijalankan.`,
    unsafeVariable: (part) => md`Mengatur ${code(part)} bisa mengubah apa yang dijalankan.`,
    outsideWorkspace: (part) => md`${code(part)} mengarah ke luar workspace.`,
    credentialFile: (part) => md`Permintaan ini menjangkau ${code(part)}, yang mungkin berisi kredensial.`,
    ignoredFile: (part) =>
      md`Permintaan ini menjangkau ${code(part)}, yang diabaikan git, jadi mungkin berisi rahasia.`,
    settingsFile: (part) => md`${code(part)} menentukan apa yang dijalankan git, agen, atau alat lain.`,
    createdByCommand: (part) => md`Perintah ini bergantung pada ${code(part)}, yang dibuatnya sendiri.`,
    dataLoss: (part) => md`Permintaan ini bisa menghapus atau membuang ${code(part)}.`,
    tooLarge: (part) => md`Cakupan ${code(part)} terlalu besar untuk diperiksa.`,
  },
);
