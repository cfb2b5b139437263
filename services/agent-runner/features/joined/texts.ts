import { catalogue } from '../../../../shared/base/catalogue.ts';

export const joinedTexts = catalogue(
  {
    ownConfig: "A joined machine's config can be changed only on that machine.",
    notAWorkspace: 'A joined machine works only in its own workspaces. /ws lists them.',
  },
  {
    ownConfig: 'Konfigurasi mesin yang bergabung hanya bisa diubah di mesin itu.',
    notAWorkspace: 'Mesin yang bergabung hanya bekerja di workspace-nya sendiri. Lihat daftarnya dengan /ws.',
  },
);
