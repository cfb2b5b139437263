import { catalogue } from '../../../shared/base/catalogue.ts';

/** These texts are printed in a terminal, so they are plain text, not markdown. */
export const reviewTexts = catalogue(
  {
    help: {
      about: 'set up the page on which you review code from your phone',
      url: 'the HTTPS address of your own proxy (default: use Tailscale)',
      port: (port: number) => `the port of 127.0.0.1 on which the page listens (default: ${port})`,
      otherFlag: (flag: string) => `${flag} does not go with \`init review\`. Leave it out.`,
    },
    how: 'How should your phone reach the review page?',
    ways: {
      tailscale: { label: 'Through Tailscale', hint: 'only devices in your tailnet can open it' },
      proxy: { label: 'Through my own proxy', hint: 'you have an HTTPS address for it' },
    },
    noTailscale:
      'Tailscale is not installed here. It is the easiest way to reach the page: https://tailscale.com/download',
    needsUrl: 'Install Tailscale and run this again, or give the HTTPS address of your own proxy with --url.',
    pointProxy: (target: string) => `Have your proxy forward an HTTPS address to ${target}`,
    where: 'Which address?',
    address: 'The address',
    portTaken: (port: number, why: string) =>
      `The review page cannot listen on port ${port} (${why}). Choose another with \`caraka init review --port PORT\`.`,
    serviceSilent: (port: number) => `The review page does not answer on port ${port}. See \`caraka ctl logs review\`.`,
    checking: (url: string) => `Checking ${url}`,
    reached: (url: string) => `${url} leads to the review page.`,
    faults: {
      unknownHost: (url: string) =>
        `This machine cannot find the host of ${url}. Check its spelling and its DNS record.`,
      certificate: (url: string, why: string) =>
        `${url} has no certificate that a phone would accept (${why}). Give the proxy one for that name from a public authority.`,
      unreachable: (url: string, why: string) => `Nothing answers at ${url} (${why}). Check that its proxy is running.`,
      elsewhere: (url: string, status: number, target: string) =>
        `${url} answers (HTTP ${status}), but not with the review page. Its proxy must forward it to ${target}, with no sign-in of its own, and take off any path prefix.`,
    },
    saveAnyway: 'Save it anyway? Do so only if your phone can reach what this machine cannot.',
    notKept: (url: string) => `${url} is not saved.`,
    tailscale: {
      failed: (why: string) => `Tailscale failed: ${why}\nMend that, or give the address of your own proxy with --url.`,
      unreadable: 'its answer is not what Caraka expects. Update it.',
      down: 'Tailscale is not connected. Run `tailscale up`, and then this again.',
      noHttps:
        'Your tailnet has no HTTPS. Turn on MagicDNS and HTTPS certificates at https://login.tailscale.com/admin/dns, and run this again.',
      denied: 'Tailscale does not let you serve. Run `sudo tailscale set --operator=$USER`, and then this again.',
      funnel: (port: number) =>
        `Tailscale Funnel already opens port ${port} to the whole internet. Turn that off, or choose another --port.`,
      serves: (url: string) => `Tailscale serves ${url} to your tailnet only. Your phone needs the Tailscale app.`,
    },
    running: 'Caraka is running, and picks up the config by itself. If it asks in the chat, confirm the change.',
    next: 'Send /review in the chat to open the page.',
  },
  {
    help: {
      about: 'siapkan halaman untuk meninjau kode dari ponsel',
      url: 'alamat HTTPS proxy Anda sendiri (bawaan: memakai Tailscale)',
      port: (port) => `port 127.0.0.1 yang dipakai halaman ini (bawaan: ${port})`,
      otherFlag: (flag) => `${flag} tidak berlaku untuk \`init review\`. Hapus opsi itu.`,
    },
    how: 'Bagaimana ponsel Anda membuka halaman tinjauan?',
    ways: {
      tailscale: { label: 'Lewat Tailscale', hint: 'hanya perangkat di tailnet Anda yang bisa membukanya' },
      proxy: { label: 'Lewat proxy saya sendiri', hint: 'Anda punya alamat HTTPS untuknya' },
    },
    noTailscale:
      'Tailscale belum terpasang di sini. Itu cara termudah untuk membuka halaman ini: https://tailscale.com/download',
    needsUrl: 'Pasang Tailscale lalu jalankan ini lagi, atau berikan alamat HTTPS proxy Anda dengan --url.',
    pointProxy: (target) => `Atur proxy Anda agar meneruskan sebuah alamat HTTPS ke ${target}`,
    where: 'Apa alamatnya?',
    address: 'Alamat',
    portTaken: (port, why) =>
      `Halaman tinjauan tidak bisa memakai port ${port} (${why}). Pilih yang lain dengan \`caraka init review --port PORT\`.`,
    serviceSilent: (port) => `Halaman tinjauan tidak menjawab di port ${port}. Lihat \`caraka ctl logs review\`.`,
    checking: (url) => `Memeriksa ${url}`,
    reached: (url) => `${url} mengarah ke halaman tinjauan.`,
    faults: {
      unknownHost: (url) => `Mesin ini tidak menemukan host ${url}. Periksa ejaan dan catatan DNS-nya.`,
      certificate: (url, why) =>
        `${url} tidak punya sertifikat yang akan diterima ponsel (${why}). Beri proxy sertifikat untuk nama itu dari otoritas publik.`,
      unreachable: (url, why) => `Tidak ada yang menjawab di ${url} (${why}). Pastikan proxy-nya berjalan.`,
      elsewhere: (url, status, target) =>
        `${url} menjawab (HTTP ${status}), tetapi bukan dengan halaman tinjauan. Proxy-nya harus meneruskannya ke ${target}, tanpa login sendiri, dan membuang awalan path.`,
    },
    saveAnyway: 'Tetap simpan? Lakukan hanya bila ponsel Anda bisa menjangkau alamat yang tak terjangkau mesin ini.',
    notKept: (url) => `${url} tidak disimpan.`,
    tailscale: {
      failed: (why) => `Tailscale gagal: ${why}\nPerbaiki itu, atau berikan alamat proxy Anda sendiri dengan --url.`,
      unreadable: 'jawabannya tidak seperti yang diharapkan Caraka. Perbarui Tailscale.',
      down: 'Tailscale belum terhubung. Jalankan `tailscale up`, lalu ulangi perintah ini.',
      noHttps:
        'Tailnet Anda belum punya HTTPS. Nyalakan MagicDNS dan sertifikat HTTPS di https://login.tailscale.com/admin/dns, lalu ulangi perintah ini.',
      denied:
        'Tailscale tidak mengizinkan Anda memakai serve. Jalankan `sudo tailscale set --operator=$USER`, lalu ulangi perintah ini.',
      funnel: (port) =>
        `Tailscale Funnel sudah membuka port ${port} ke seluruh internet. Matikan itu, atau pilih --port lain.`,
      serves: (url) => `Tailscale menyajikan ${url} hanya untuk tailnet Anda. Ponsel Anda perlu aplikasi Tailscale.`,
    },
    running: 'Caraka sedang berjalan dan memuat config ini sendiri. Bila diminta di chat, konfirmasikan perubahannya.',
    next: 'Kirim /review di chat untuk membuka halamannya.',
  },
);
