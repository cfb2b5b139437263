import { catalogue } from '../../shared/base/catalogue.ts';

export const serviceTexts = catalogue(
  {
    print: 'the service manager to print it for; nothing is installed',
    install: 'To install it:',
    enable: (file: string, command: string) => `With that saved as ${file}, turn it on:\n  ${command}`,
    withheld: (names: string, folder: string) =>
      `Left out, because other users can read a unit: ${names}. Keep Caraka's tokens in ${folder} and a proxy in the config, and sign in to your agent.`,
    guardedFolder: (slug: string, folder: string, node: string) =>
      `@${slug} is in your ${folder} folder, which macOS closes to background services, so its tasks would fail or wait for a click. Move it elsewhere, such as ~/dev, or give ${node} Full Disk Access in System Settings, Privacy & Security.`,
    noAgent: (agent: string) => `The service would not find ${agent}. Install it, then print the unit again.`,
  },
  {
    print: 'pengelola layanan yang dituju; tidak ada yang dipasang',
    install: 'Untuk memasangnya:',
    enable: (file, command) => `Setelah disimpan sebagai ${file}, aktifkan dengan:\n  ${command}`,
    withheld: (names, folder) =>
      `Tidak disertakan, karena unit bisa dibaca pengguna lain: ${names}. Simpan token Caraka di ${folder} dan proxy di konfigurasi, lalu masuk ke agen Anda.`,
    guardedFolder: (slug, folder, node) =>
      `@${slug} ada di folder ${folder}, yang ditutup macOS bagi layanan latar belakang, sehingga tugasnya akan gagal atau menunggu klik. Pindahkan, misalnya ke ~/dev, atau beri ${node} Akses Disk Penuh di Pengaturan Sistem, Privasi & Keamanan.`,
    noAgent: (agent) => `Layanan tidak akan menemukan ${agent}. Pasang dulu, lalu cetak ulang unitnya.`,
  },
);
