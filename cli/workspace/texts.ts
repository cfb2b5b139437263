import { catalogue } from '../../shared/base/catalogue.ts';

export const workspaceTexts = catalogue(
  {
    help: {
      add: 'let agents work in a folder',
      list: 'show the workspaces (the default)',
      remove: 'take one out of the config, and leave its folder',
      name: "what to call it in the chat (default: the folder's name)",
      agent: "its agent (default: the first workspace's)",
    },
    known: (path: string, slug: string) => `${path} is already the workspace @${slug}.`,
    taken: (slug: string) => `There is already a workspace @${slug}. Choose another --name.`,
    unknown: (typed: string, slugs: string) => `There is no workspace "${typed}". Choose one of: ${slugs}.`,
    last: (slug: string) => `@${slug} is the only workspace, and Caraka needs one. Add another first.`,
    removed: (slug: string, path: string) => `Removed @${slug} from the config. ${path} was not touched.`,
    none: 'This machine has no workspace. Add one with `caraka workspace add FOLDER`.',
    missing: 'missing',
    stopped: 'Stopped.',
  },
  {
    help: {
      add: 'izinkan agen bekerja di sebuah folder',
      list: 'tampilkan daftar workspace (bawaan)',
      remove: 'keluarkan dari konfigurasi, tanpa menyentuh foldernya',
      name: 'namanya di chat (bawaan: nama folder)',
      agent: 'agennya (bawaan: agen workspace pertama)',
    },
    known: (path, slug) => `${path} sudah menjadi workspace @${slug}.`,
    taken: (slug) => `Workspace @${slug} sudah ada. Pilih --name yang lain.`,
    unknown: (typed, slugs) => `Tidak ada workspace "${typed}". Pilih salah satu: ${slugs}.`,
    last: (slug) => `@${slug} satu-satunya workspace, dan Caraka butuh minimal satu. Tambahkan yang lain dulu.`,
    removed: (slug, path) => `@${slug} dihapus dari konfigurasi. ${path} tidak disentuh.`,
    none: 'Mesin ini belum punya workspace. Tambahkan dengan `caraka workspace add FOLDER`.',
    missing: 'tidak ada',
    stopped: 'Dihentikan.',
  },
);
