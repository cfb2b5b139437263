// Markdown messages that say why a file was not sent, or that secrets were redacted from it.
import { catalogue } from '../../../../shared/base/catalogue.ts';
import { code, md } from '../../../../shared/markdown/write.ts';

type RefusalText = (path: string, megabytes: number) => string;
type RefusalReason =
  'outside' | 'credential' | 'git' | 'secret' | 'missing' | 'unreadable' | 'special' | 'empty' | 'large';

export const exportTexts = catalogue<{ redacted: string; refused: Record<RefusalReason, RefusalText> }>(
  {
    redacted: 'Secrets in this copy were replaced with `[redacted]`. Nothing on your computer was changed.',
    refused: {
      outside: (path) =>
        md`${code(path)} does not lead to a file inside the workspace, and only those are sent. Check the path, or ask the agent to copy the file in.`,
      credential: (path) => md`${code(path)} holds credentials, so it is never sent. Open it on your computer.`,
      git: (path) => md`${code(path)} is part of git’s own data, which is never sent. Use /diff to see the changes.`,
      secret: (path) =>
        md`${code(path)} seems to hold a secret, which cannot be taken out of this kind of file. Open it on your computer, or ask the agent for a plain-text copy.`,
      missing: (path) => md`There is no ${code(path)} in the workspace. Send /file to look through its folders.`,
      unreadable: (path) => md`Caraka cannot read ${code(path)}. Check its permissions on your computer.`,
      special: (path) => md`${code(path)} is a pipe or a device. Name a regular file.`,
      empty: (path) => md`${code(path)} is empty, so there is nothing to send.`,
      large: (path, megabytes) =>
        md`${code(path)} is over the limit of ${megabytes} MB. Ask the agent to save the part that you need as a smaller file.`,
    },
  },
  {
    redacted: 'Rahasia dalam salinan ini diganti dengan `[redacted]`. Tidak ada yang diubah di komputer Anda.',
    refused: {
      outside: (path) =>
        md`${code(path)} tidak mengarah ke berkas di dalam workspace, jadi tidak dikirim. Periksa path-nya, atau minta agen menyalin berkasnya ke workspace.`,
      credential: (path) => md`${code(path)} berisi kredensial, jadi tidak pernah dikirim. Bukalah di komputer Anda.`,
      git: (path) =>
        md`${code(path)} adalah data internal git, yang tidak pernah dikirim. Gunakan /diff untuk melihat perubahan.`,
      secret: (path) =>
        md`${code(path)} tampaknya memuat rahasia yang tidak bisa dihapus dari berkas jenis ini. Bukalah di komputer Anda, atau minta agen membuat salinan teks biasa.`,
      missing: (path) => md`Tidak ada ${code(path)} di workspace. Kirim /file untuk menelusuri foldernya.`,
      unreadable: (path) => md`Caraka tidak bisa membaca ${code(path)}. Periksa izin berkasnya di komputer Anda.`,
      special: (path) => md`${code(path)} adalah pipe atau perangkat. Sebutkan berkas biasa.`,
      empty: (path) => md`${code(path)} kosong, jadi tidak ada yang bisa dikirim.`,
      large: (path, megabytes) =>
        md`${code(path)} melebihi batas ${megabytes} MB. Minta agen menyimpan bagian yang Anda perlukan sebagai berkas yang lebih kecil.`,
    },
  },
);
