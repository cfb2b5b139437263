// Markdown messages that say why a workspace cannot be found.
import { catalogue } from '../../../shared/base/catalogue.ts';
import { code, md } from '../../../shared/markdown/write.ts';

export const workspaceTexts = catalogue(
  {
    noWorkspace: (slug: string) => md`The config has no workspace ${code(slug)}. /ws lists those that it has.`,
    noFolder: (slug: string, path: string) =>
      md`The folder of ${code(slug)} is missing: ${code(path)}. Put it back, or correct its path in the config.`,
    forkGone: 'The folder of this fork is gone or has been replaced. Send /merge to discard it.',
  },
  {
    noWorkspace: (slug) => md`Tidak ada workspace ${code(slug)} di config. Lihat daftarnya dengan /ws.`,
    noFolder: (slug, path) =>
      md`Folder untuk ${code(slug)} tidak ada: ${code(path)}. Kembalikan foldernya, atau perbaiki path-nya di konfigurasi.`,
    forkGone: 'Folder fork ini hilang atau sudah diganti. Kirim /merge untuk membuangnya.',
  },
);
