import { catalogue } from '../../shared/base/catalogue.ts';

/** `caraka workspace` and `caraka service`. Plain text, for the terminal. */
export const operatorTexts = catalogue(
  {
    workspace: {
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
      missing: 'missing',
    },
    service: {
      print: 'the service manager to print it for; nothing is installed',
      install: 'To install it:',
      enable: (file: string, command: string) => `With that saved as ${file}, turn it on:\n  ${command}`,
      withheld: (names: string, folder: string) =>
        `Left out, because other users can read a unit: ${names}. Keep Caraka's tokens in ${folder} and a proxy in the config, and sign in to your agent.`,
      guardedFolder: (slug: string, folder: string, node: string) =>
        `@${slug} is in your ${folder} folder, which macOS closes to background services, so its tasks would fail or wait for a click. Move it elsewhere, such as ~/dev, or give ${node} Full Disk Access in System Settings, Privacy & Security.`,
      noAgent: (agent: string) => `The service would not find ${agent}. Install it, then print the unit again.`,
    },
  },
  {
    workspace: {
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
      missing: 'tidak ada',
    },
    service: {
      print: 'pengelola layanan yang dituju; tidak ada yang dipasang',
      install: 'Untuk memasangnya:',
      enable: (file, command) => `Setelah disimpan sebagai ${file}, aktifkan dengan:\n  ${command}`,
      withheld: (names, folder) =>
        `Tidak disertakan, karena unit bisa dibaca pengguna lain: ${names}. Simpan token Caraka di ${folder} dan proxy di konfigurasi, lalu masuk ke agen Anda.`,
      guardedFolder: (slug, folder, node) =>
        `@${slug} ada di folder ${folder}, yang ditutup macOS bagi layanan latar belakang, sehingga tugasnya akan gagal atau menunggu klik. Pindahkan, misalnya ke ~/dev, atau beri ${node} Akses Disk Penuh di Pengaturan Sistem, Privasi & Keamanan.`,
      noAgent: (agent) => `Layanan tidak akan menemukan ${agent}. Pasang dulu, lalu cetak ulang unitnya.`,
    },
  },
);
