import { catalogue } from '../../../shared/base/catalogue.ts';

const closeCodeSuffix = (closedWith?: number) => (closedWith ? ` (${closedWith})` : '');

export const initWhatsAppTexts = catalogue(
  {
    risk: "There are two ways to WhatsApp. The Cloud API is Meta's own. Baileys is unofficial: WhatsApp forbids such use, and may ban the number for good, without warning. Link only a separate number that you can afford to lose. More in docs/whatsapp-risk.md.",
    which: 'Which way?',
    providers: {
      'cloud-api': { label: 'Cloud API', hint: 'official; needs a Meta app and a public HTTPS address' },
      baileys: { label: 'Baileys', hint: 'unofficial; links a number as WhatsApp Web does' },
    },
    needsProvider: 'Choose with --provider cloud-api or --provider baileys.',
    acceptRisk: 'Do you accept that the linked number may be banned?',
    riskNotAccepted: 'Baileys needs that risk accepted (--acknowledge-risk). The Cloud API does not carry it.',
    needsSender: 'Name who may send tasks, with the country code: --allow-from +628123456789.',
    yourNumber: 'The number that you will send tasks from, with its country code',
    number: 'Number',
    pairing: {
      another: 'Pair another number that may send tasks?',
      invite: 'On the phone that you will send tasks from, scan this or open the link, then send the message',
      noNumber: 'Meta did not pass on the number of that sender. Run this again with --allow-from NUMBER.',
      bridgeRunning: (stop: string) =>
        `Caraka is running, and pairing needs its connection to WhatsApp. Add the sender with --allow-from NUMBER, or first run:\n  ${stop}`,
    },
    flags: {
      provider: 'WhatsApp: the way to connect',
      phoneNumberId: "WhatsApp Cloud API: the business number's id",
      appSecretFile: 'WhatsApp Cloud API: a file that holds the app secret',
      exposeWebhook: 'WhatsApp Cloud API: listen on this IP address, not 127.0.0.1',
      acknowledgeRisk: 'WhatsApp by Baileys: accept that the number may be banned',
      linkPhone: 'WhatsApp by Baileys: link this number by a pairing code, not a QR code',
      relink: 'WhatsApp by Baileys: replace the linked number',
    },
    cloud: {
      numberIdHowTo: 'Open your app at https://developers.facebook.com/apps. Its WhatsApp API Setup page shows the id.',
      numberId: 'Phone number ID (not the phone number)',
      needsNumberId: 'Give it with --phone-number-id.',
      tokenHowTo:
        "Make a system user's access token with whatsapp_business_messaging and whatsapp_business_management. The one on the API Setup page soon expires.",
      token: 'Access token',
      appSecretHowTo: 'The app secret proves that a webhook comes from Meta. It is under App settings, Basic.',
      appSecret: 'App secret',
      checking: 'Checking with Meta',
      malformedToken: 'That is not an access token, which is one long word. Copy it again.',
      badToken: (reason: string) => `Meta does not accept this token: ${reason}. Make a new one.`,
      badNumberId: (id: string, reason: string) =>
        `Meta has no phone number ID ${id} that this token may use: ${reason}. Check the id on the API Setup page.`,
      badAppSecret: "That is not the secret of this token's app. Copy it again from App settings, Basic.",
      unreachable: (host: string, reason: string) =>
        `${host} cannot be reached (${reason}). Check the network, or give a proxy with --proxy.`,
      connected: (number: string) => `Connected to ${number}.`,
      notSubscribed: (init: string) =>
        `The app is not subscribed to the business account, so no message can arrive. "${init}" subscribes it.`,
      subscribing: 'Subscribing the app',
      subscribed: 'Subscribed the app to the business account.',
      subscriptionRefused: (reason: string) =>
        `The app could not be subscribed: ${reason}. Run this again with a token that has whatsapp_business_management and full control of the account.`,
      subscriptionUnknown: (reason: string, init: string) =>
        `Caraka could not check that the app is subscribed to the business account: ${reason}. If no message arrives, run "${init}" with a token that also has whatsapp_business_management.`,
      webhookHowTo: (local: string, verifyToken: string) =>
        [
          `The webhook is listening. Put a public HTTPS address in front of ${local}, with a tunnel or a reverse proxy.`,
          `In the app's WhatsApp Configuration, give that address and this verify token, and subscribe to "messages":`,
          `  ${verifyToken}`,
        ].join('\n'),
      webhookReady: 'Has Meta accepted the address?',
      pairWhen: { now: 'Yes. Pair by a message', later: 'I will do that later. Type my number instead' },
      webhookRefused: (why: string) => `The webhook refused a request (${why}).`,
      nextPaired: (number: string) => `Then send a task to ${number}.`,
      next: (local: string, file: string, number: string) =>
        [
          `Once Caraka runs, put a public HTTPS address in front of ${local}, with a tunnel or a reverse proxy.`,
          `In the app's WhatsApp Configuration, give that address and the verify token from ${file}, and subscribe to "messages".`,
          `Then send a task to ${number}.`,
        ].join('\n'),
    },
    baileys: {
      offer: (pinned: string, folder: string) => `Install ${pinned} (about 50 MB, part GPL-3.0) into ${folder}?`,
      needsInstall: 'A number cannot be linked without Baileys. Run this again with --install.',
      installing: (pinned: string) => `Installing ${pinned}`,
      installed: (pinned: string) => `Installed ${pinned}.`,
      keepLink: (number: string) => `+${number} is linked. Keep it?`,
      inUse: (stop: string) => `Caraka is using the present link. Run "${stop}" first.`,
      how: 'How will you link the number?',
      ways: { qr: 'Scan a QR code', code: 'Type a pairing code' },
      numberToLink: 'The number to link, with its country code',
      scan: 'On its phone: WhatsApp, Linked devices, Link a device',
      enterCode: 'On its phone: Linked devices, Link with phone number instead',
      scanAgain: 'WhatsApp has retired that code, and the phone may say that linking failed. Scan this new one.',
      tryCode: (init: string) => `If the phone said that it could not link, use a pairing code instead:\n  ${init}`,
      lostWhilePairing: (closedWith?: number) =>
        `The connection to WhatsApp closed before anyone paired${closeCodeSuffix(closedWith)}. Run this again, with --relink if the phone no longer lists this device.`,
      notLinked: (closedWith?: number) =>
        `WhatsApp closed the connection before the number was linked${closeCodeSuffix(closedWith)}. A code lasts only a short time: run this again.`,
      unreachable: (closedWith?: number) =>
        `WhatsApp cannot be reached${closeCodeSuffix(closedWith)}. Check the network, or give a proxy with --proxy.`,
      linked: (number: string) => `Linked to +${number}.`,
      next: (number: string) => `Then send a task to +${number} on WhatsApp.`,
    },
  },
  {
    risk: 'Ada dua jalan ke WhatsApp. Cloud API resmi dari Meta. Baileys tidak resmi: WhatsApp melarang pemakaian seperti ini, dan bisa memblokir nomornya selamanya tanpa peringatan. Tautkan hanya nomor terpisah yang rela Anda lepas. Selengkapnya di docs/id/whatsapp-risk.md.',
    which: 'Lewat jalan mana?',
    providers: {
      'cloud-api': { label: 'Cloud API', hint: 'resmi; perlu aplikasi Meta dan alamat HTTPS publik' },
      baileys: { label: 'Baileys', hint: 'tidak resmi; menautkan nomor seperti WhatsApp Web' },
    },
    needsProvider: 'Pilih dengan --provider cloud-api atau --provider baileys.',
    acceptRisk: 'Anda menerima bahwa nomor yang ditautkan bisa diblokir?',
    riskNotAccepted:
      'Baileys hanya bisa dipakai jika risiko itu diterima (--acknowledge-risk). Cloud API bebas darinya.',
    needsSender: 'Sebutkan siapa yang boleh mengirim tugas, dengan kode negara: --allow-from +628123456789.',
    yourNumber: 'Nomor yang akan Anda pakai untuk mengirim tugas, dengan kode negaranya',
    number: 'Nomor',
    pairing: {
      another: 'Pasangkan nomor lain yang boleh mengirim tugas?',
      invite: 'Di ponsel yang akan mengirim tugas, pindai ini atau buka tautannya, lalu kirim pesannya',
      noNumber: 'Meta tidak meneruskan nomor pengirim itu. Jalankan lagi dengan --allow-from NOMOR.',
      bridgeRunning: (stop) =>
        `Caraka sedang berjalan, dan pemasangan memerlukan koneksi WhatsApp-nya. Tambahkan pengirim dengan --allow-from NOMOR, atau jalankan dulu:\n  ${stop}`,
    },
    flags: {
      provider: 'WhatsApp: cara menyambung',
      phoneNumberId: 'WhatsApp Cloud API: id nomor bisnis',
      appSecretFile: 'WhatsApp Cloud API: berkas berisi app secret',
      exposeWebhook: 'WhatsApp Cloud API: buka di alamat IP ini, bukan 127.0.0.1',
      acknowledgeRisk: 'WhatsApp lewat Baileys: terima bahwa nomornya bisa diblokir',
      linkPhone: 'WhatsApp lewat Baileys: tautkan nomor ini dengan kode, bukan QR',
      relink: 'WhatsApp lewat Baileys: ganti nomor yang tertaut',
    },
    cloud: {
      numberIdHowTo:
        'Buka aplikasi Anda di https://developers.facebook.com/apps. Id-nya ada di halaman WhatsApp API Setup.',
      numberId: 'Phone number ID (bukan nomor teleponnya)',
      needsNumberId: 'Berikan dengan --phone-number-id.',
      tokenHowTo:
        'Buat token akses system user dengan whatsapp_business_messaging dan whatsapp_business_management. Token di halaman API Setup cepat kedaluwarsa.',
      token: 'Token akses',
      appSecretHowTo: 'App secret membuktikan bahwa webhook berasal dari Meta. Letaknya di App settings, Basic.',
      appSecret: 'App secret',
      checking: 'Memeriksa ke Meta',
      malformedToken: 'Itu bukan token akses, yang berupa satu kata panjang. Salin ulang.',
      badToken: (reason) => `Meta tidak menerima token ini: ${reason}. Buat yang baru.`,
      badNumberId: (id, reason) =>
        `Meta tidak punya phone number ID ${id} yang boleh dipakai token ini: ${reason}. Periksa id di halaman API Setup.`,
      badAppSecret: 'Itu bukan secret dari aplikasi pemilik token ini. Salin ulang dari App settings, Basic.',
      unreachable: (host, reason) =>
        `${host} tidak terjangkau (${reason}). Periksa jaringan, atau berikan proxy dengan --proxy.`,
      connected: (number) => `Tersambung ke ${number}.`,
      notSubscribed: (init) =>
        `Aplikasi belum berlangganan ke akun bisnis, jadi tidak ada pesan yang bisa tiba. "${init}" akan melanggankannya.`,
      subscribing: 'Melanggankan aplikasi',
      subscribed: 'Aplikasi sudah berlangganan ke akun bisnis.',
      subscriptionRefused: (reason) =>
        `Aplikasi tidak bisa dilanggankan: ${reason}. Jalankan lagi dengan token yang punya whatsapp_business_management dan kendali penuh atas akunnya.`,
      subscriptionUnknown: (reason, init) =>
        `Caraka tidak bisa memeriksa apakah aplikasi berlangganan ke akun bisnis: ${reason}. Jika tidak ada pesan yang tiba, jalankan "${init}" dengan token yang juga punya whatsapp_business_management.`,
      webhookHowTo: (local, verifyToken) =>
        [
          `Webhook sudah terbuka. Pasang alamat HTTPS publik di depan ${local}, dengan tunnel atau reverse proxy.`,
          'Di WhatsApp Configuration aplikasi, isikan alamat itu dan verify token ini, lalu langgani "messages":',
          `  ${verifyToken}`,
        ].join('\n'),
      webhookReady: 'Apakah Meta sudah menerima alamatnya?',
      pairWhen: { now: 'Sudah. Pasangkan lewat pesan', later: 'Nanti saja. Ketik nomor saya' },
      webhookRefused: (why) => `Webhook menolak sebuah permintaan (${why}).`,
      nextPaired: (number) => `Lalu kirim tugas ke ${number}.`,
      next: (local, file, number) =>
        [
          `Setelah Caraka berjalan, pasang alamat HTTPS publik di depan ${local}, dengan tunnel atau reverse proxy.`,
          `Di WhatsApp Configuration aplikasi, isikan alamat itu dan verify token dari ${file}, lalu langgani "messages".`,
          `Lalu kirim tugas ke ${number}.`,
        ].join('\n'),
    },
    baileys: {
      offer: (pinned, folder) => `Pasang ${pinned} (sekitar 50 MB, sebagian GPL-3.0) ke ${folder}?`,
      needsInstall: 'Nomor tidak bisa ditautkan tanpa Baileys. Jalankan lagi dengan --install.',
      installing: (pinned) => `Memasang ${pinned}`,
      installed: (pinned) => `${pinned} terpasang.`,
      keepLink: (number) => `+${number} sudah tertaut. Tetap pakai?`,
      inUse: (stop) => `Caraka sedang memakai tautan yang ada. Jalankan "${stop}" dulu.`,
      how: 'Bagaimana nomornya akan ditautkan?',
      ways: { qr: 'Pindai kode QR', code: 'Ketik kode penautan' },
      numberToLink: 'Nomor yang akan ditautkan, dengan kode negaranya',
      scan: 'Di ponselnya: WhatsApp, Perangkat tertaut, Tautkan perangkat',
      enterCode: 'Di ponselnya: Perangkat tertaut, Tautkan dengan nomor telepon saja',
      scanAgain: 'WhatsApp membatalkan kode tadi, dan ponsel mungkin bilang penautan gagal. Pindai kode baru ini.',
      tryCode: (init) => `Jika ponsel bilang tidak bisa menautkan, pakai kode penautan:\n  ${init}`,
      lostWhilePairing: (closedWith) =>
        `Koneksi ke WhatsApp terputus sebelum ada yang memasangkan${closeCodeSuffix(closedWith)}. Jalankan lagi, dengan --relink jika perangkat ini tidak lagi terdaftar di ponsel.`,
      notLinked: (closedWith) =>
        `WhatsApp menutup koneksi sebelum nomornya tertaut${closeCodeSuffix(closedWith)}. Kode hanya berlaku sebentar: jalankan lagi.`,
      unreachable: (closedWith) =>
        `WhatsApp tidak terjangkau${closeCodeSuffix(closedWith)}. Periksa jaringan, atau berikan proxy dengan --proxy.`,
      linked: (number) => `Tertaut ke +${number}.`,
      next: (number) => `Lalu kirim tugas ke +${number} di WhatsApp.`,
    },
  },
);
