import { catalogue } from '../../../shared/base/catalogue.ts';
import { code, md } from '../../../shared/markdown/write.ts';

export const sampleTexts = catalogue(
  {
    introduction:
      'I am a sample agent, with no model behind me. To show how approvals work, I ask to save your message in a file.',
    title: (file: string) => `Write ${file}`,
    wrote: (path: string) => md`You allowed it, so I wrote ${code(path)}.`,
    wroteNothing: 'That was not allowed, so I wrote nothing.',
  },
  {
    introduction:
      'Saya agen contoh, tanpa model di belakangnya. Untuk menunjukkan cara kerja persetujuan, saya minta izin menyimpan pesan Anda ke sebuah berkas.',
    title: (file) => `Tulis ${file}`,
    wrote: (path) => md`Anda mengizinkannya, jadi saya menulis ${code(path)}.`,
    wroteNothing: 'Tidak diizinkan, jadi saya tidak menulis apa pun.',
  },
);
