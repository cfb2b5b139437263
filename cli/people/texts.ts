import { CHANNELS } from '../../services/channels.ts';
import { catalogue } from '../../shared/base/catalogue.ts';

export const EXAMPLE_ID = `${CHANNELS[0]?.name}:88123457`;

export const peopleTexts = catalogue(
  {
    help: {
      list: 'show everyone, and the open invitations (the default)',
      invite: 'make a single-use code for a new person, or for another account of someone here',
      add: 'add an id that you already know, with no invitation',
      remove: 'take a person out at once, or cancel their invitation',
      confirm: "accept an account's new safety number",
      role: "a new person's role (default: guest)",
      workspace: 'the only workspaces that a new person may use (default: all)',
      force: 'also turn off a second approval or a channel that cannot work without them',
    },
    personColumns: ['NAME', 'ROLE', 'IDS', 'WORKSPACES', 'CONFIRM ON'],
    invitationColumns: ['INVITED', 'ROLE', 'WORKSPACES', 'WAITS FOR', 'EXPIRES'],
    awaited: { open: 'the code', claimed: "an operator's tap", confirmed: 'the config' } as Record<string, string>,
    all: 'all',
    nobody: 'No chat app is set up, so only this terminal can use Caraka. `caraka init` sets one up.',

    keepsRights: (name: string) =>
      `${name} is already here. To add another account of theirs, leave out --role and --workspace. To change their rights, edit config.yaml. For someone else, choose another name.`,
    hasEveryId: (name: string) =>
      `${name} already has an id on every channel that is set up. To replace one, run \`caraka people remove ${name}\` first.`,
    noWayToInvite: 'No channel could receive the code.',
    sendCode: 'send the code to the bot in a direct chat',
    ignoresStrangers: (name: string, channel: string) =>
      `this connection ignores strangers. Use \`caraka people add ${name} ${channel}:ID\`.`,
    invited: (name: string, role: string, slugs?: string) =>
      `Invited ${name} as ${role}, in ${slugs ?? 'every workspace'}. Give them this code:`,
    invitedAgain: (name: string) =>
      `${name} is already here. The account that sends this code will count as ${name}, with all their rights:`,
    afterInvitation: 'It works once, within 24 hours. An operator then confirms it in their chat.',
    badAccount: (channels: string) =>
      `Write the id as channel:id, such as ${EXAMPLE_ID}. The channels are: ${channels}.`,
    needsRole: 'That id is in `allowFrom`, and an entry in `people` replaces its role there. Say which with --role.',
    added: (name: string, role: string, slugs?: string) =>
      `Added ${name} to the config as ${role}, in ${slugs ?? 'every workspace'}.`,
    addedId: (name: string) => `Added the id to ${name} in the config. It has all their rights.`,
    additionWaits: "That is not in effect yet. Tap Apply in an operator's chat, or run `caraka ctl restart`.",

    unconfirmed: (account: string) =>
      `${account} has a new safety number, and is ignored until you run \`caraka people confirm\`.`,
    nothingToConfirm: 'No safety number waits to be confirmed.',
    nothingToConfirmFor: (typed: string) =>
      `No safety number of "${typed}" waits to be confirmed. \`caraka people\` shows those that do.`,
    severalToConfirm: (accounts: string) =>
      `Several accounts have a new safety number. Give one of them to \`caraka people confirm\`: ${accounts}.`,
    newSafetyNumber: (name: string) => `${name} has a new safety number:`,
    howToCompare:
      'Compare it with the number that their app shows for its chat with Caraka. Ask in person or on another app, never through that account.',
    isSameNumber: 'Is it the same number?',
    confirmed: 'The number is confirmed, and the account works again.',

    unknown: (typed: string) => `Nobody has the name or id "${typed}". \`caraka people\` lists everyone.`,
    ambiguous: (ids: string) => `Several people have that id. Give it with its channel: ${ids}.`,
    invitationCancelled: (name: string) => `Cancelled the invitation for ${name}.`,
    staysMember: (id: string, name: string) =>
      `${id} is now first in \`allowFrom\`. To stay a member, it got an entry in \`people\`, named ${name}.`,
    notRemoved: (name: string) => `${name} was not removed, because more would change:`,
    losesChannel: (channel: string) =>
      `- The ${channel} section leaves the config, since nobody else uses that channel.`,
    losesSecondApproval: (slug: string) =>
      `- @${slug} loses its \`secondApproval\`, since it would lack a second approver or a second person to decide. One tap is then enough there.`,
    useForce: (name: string) =>
      `Put someone in their place first, or accept this with \`caraka people remove ${name} --force\`.\nIf the account is stolen, \`caraka stop\` shuts it out meanwhile.`,
    removed: (name: string) => `Removed ${name}. Their cards, tasks, grants and schedules have ended.`,
    removedFromFile: (name: string) =>
      `Removed ${name} from the config. Caraka is not running, and will not serve them when it starts.`,
    removalWaits: (name: string) =>
      `${name} is out of config.yaml but STILL HAS ACCESS, because the running bridge has not applied that file. It may hold a change that needs confirming, or an error.\nCheck the file, and run \`caraka ctl restart\` to apply all of it. \`caraka stop\` shuts everyone out at once.`,
  },
  {
    help: {
      list: 'tampilkan semua orang dan undangan yang masih terbuka (bawaan)',
      invite: 'buat kode sekali pakai untuk orang baru, atau untuk akun lain milik orang yang sudah ada',
      add: 'tambahkan id yang sudah Anda ketahui, tanpa undangan',
      remove: 'keluarkan seseorang seketika, atau batalkan undangannya',
      confirm: 'terima nomor keamanan baru sebuah akun',
      role: 'peran orang baru (bawaan: guest)',
      workspace: 'batasi orang baru pada workspace ini (bawaan: semua)',
      force: 'matikan juga persetujuan kedua atau kanal yang tidak bisa berjalan tanpanya',
    },
    personColumns: ['NAMA', 'PERAN', 'ID', 'WORKSPACE', 'KONFIRMASI DI'],
    invitationColumns: ['DIUNDANG', 'PERAN', 'WORKSPACE', 'MENUNGGU', 'BERAKHIR'],
    awaited: { open: 'kode', claimed: 'ketukan operator', confirmed: 'config' },
    all: 'semua',
    nobody: 'Belum ada aplikasi chat, jadi Caraka hanya bisa dipakai dari terminal ini. Siapkan dengan `caraka init`.',

    keepsRights: (name) =>
      `${name} sudah ada. Untuk menambah akunnya, jangan pakai --role dan --workspace. Untuk mengubah haknya, sunting config.yaml. Untuk orang lain, pilih nama lain.`,
    hasEveryId: (name) =>
      `${name} sudah punya id di semua kanal yang disiapkan. Untuk menggantinya, jalankan \`caraka people remove ${name}\` dulu.`,
    noWayToInvite: 'Tidak ada kanal yang bisa menerima kodenya.',
    sendCode: 'kirim kodenya ke bot lewat chat pribadi',
    ignoresStrangers: (name, channel) =>
      `sambungan ini mengabaikan orang asing. Pakai \`caraka people add ${name} ${channel}:ID\`.`,
    invited: (name, role, slugs) =>
      `${name} diundang sebagai ${role}, di ${slugs ?? 'semua workspace'}. Berikan kode ini kepadanya:`,
    invitedAgain: (name) =>
      `${name} sudah ada. Akun yang mengirim kode ini akan dianggap sebagai ${name}, dengan semua haknya:`,
    afterInvitation: 'Kode berlaku sekali, dalam 24 jam. Setelah itu operator mengonfirmasinya di chat.',
    badAccount: (channels) => `Tulis id sebagai kanal:id, misalnya ${EXAMPLE_ID}. Kanal yang ada: ${channels}.`,
    needsRole:
      'Id itu ada di `allowFrom`, dan entri di `people` menggantikan perannya di sana. Tentukan dengan --role.',
    added: (name, role, slugs) => `${name} ditambahkan ke config sebagai ${role}, di ${slugs ?? 'semua workspace'}.`,
    addedId: (name) => `Id itu ditambahkan untuk ${name} di config, dengan semua haknya.`,
    additionWaits: 'Perubahan itu belum berlaku. Ketuk Terapkan di chat operator, atau jalankan `caraka ctl restart`.',

    unconfirmed: (account) =>
      `${account} punya nomor keamanan baru, dan diabaikan sampai Anda menjalankan \`caraka people confirm\`.`,
    nothingToConfirm: 'Tidak ada nomor keamanan yang menunggu konfirmasi.',
    nothingToConfirmFor: (typed) =>
      `Tidak ada nomor keamanan "${typed}" yang menunggu konfirmasi. Lihat yang menunggu dengan \`caraka people\`.`,
    severalToConfirm: (accounts) =>
      `Beberapa akun punya nomor keamanan baru. Berikan salah satunya ke \`caraka people confirm\`: ${accounts}.`,
    newSafetyNumber: (name) => `${name} punya nomor keamanan baru:`,
    howToCompare:
      'Bandingkan dengan nomor yang ditampilkan aplikasinya untuk chat dengan Caraka. Tanyakan langsung atau lewat aplikasi lain, jangan lewat akun itu.',
    isSameNumber: 'Apakah nomornya sama?',
    confirmed: 'Nomornya sudah dikonfirmasi, dan akun itu bisa dipakai lagi.',

    unknown: (typed) => `Tidak ada orang dengan nama atau id "${typed}". Lihat daftarnya dengan \`caraka people\`.`,
    ambiguous: (ids) => `Id itu dimiliki beberapa orang. Tulis bersama kanalnya: ${ids}.`,
    invitationCancelled: (name) => `Undangan untuk ${name} dibatalkan.`,
    staysMember: (id, name) =>
      `${id} kini pertama di \`allowFrom\`. Agar tetap member, id itu diberi entri di \`people\` dengan nama ${name}.`,
    notRemoved: (name) => `${name} tidak dihapus, karena ada hal lain yang akan berubah:`,
    losesChannel: (channel) => `- Bagian ${channel} keluar dari config, karena tidak ada orang lain di kanal itu.`,
    losesSecondApproval: (slug) =>
      `- @${slug} kehilangan \`secondApproval\`, karena tidak ada lagi penyetuju kedua. Satu ketukan akan cukup di sana.`,
    useForce: (name) =>
      `Tunjuk penggantinya dulu, atau terima akibat ini dengan \`caraka people remove ${name} --force\`.\nJika akunnya dicuri, \`caraka stop\` menutup aksesnya untuk sementara.`,
    removed: (name) => `${name} dihapus. Kartu, tugas, izin dan jadwalnya sudah berakhir.`,
    removedFromFile: (name) =>
      `${name} dihapus dari config. Caraka sedang tidak berjalan, dan tidak akan melayaninya saat dimulai.`,
    removalWaits: (name) =>
      `${name} sudah keluar dari config.yaml tetapi MASIH PUNYA AKSES, karena Caraka yang sedang berjalan belum menerapkan berkas itu. Mungkin ada perubahan yang perlu dikonfirmasi, atau kesalahan.\nPeriksa berkasnya, lalu jalankan \`caraka ctl restart\` untuk menerapkan semuanya. \`caraka stop\` langsung menutup akses semua orang.`,
  },
);
