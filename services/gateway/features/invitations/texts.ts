import { catalogue } from '../../../../shared/base/catalogue.ts';
import { code, md, raw } from '../../../../shared/markdown/write.ts';

export const invitationTexts = catalogue(
  {
    noOperator:
      'No operator is on a chat app, so nobody could confirm the invitation. Run "caraka init", or give the id with "caraka people add".',
    notForYou:
      'That message has an invitation code, so it was not sent to an agent. You already have access. The code is for the invited person, in their own direct chat with this bot.',
    claimed: 'Your invitation is waiting for an operator to confirm it. You will get the answer here.',
    welcome: (name: string) => md`✅ Welcome, **${name}**. Send a task, or /help.`,
    notAdmitted: 'Your invitation did not go through. Ask the person who invited you for a new one.',
    addPerson: (name: string) => md`Add **${name}** to the team?`,
    linkAccount: (name: string) => md`Add another account to **${name}**?`,
    role: (role: string) => md`Role: ${role}`,
    workspaces: (slugs?: string) => md`Workspaces: ${slugs ?? 'all, including future ones'}`,
    account: (channel: string, id: string) => md`${channel} id: ${code(id)}`,
    displayName: (name: string) => md`Display name: ${code(name)}`,
    getsAllRights: (name: string) =>
      md`⚠️ This account will count as ${name}, with all their rights, grants and memory.`,
    checkFirst: (name: string) =>
      md`Anyone can pick any display name. Confirm only if you know that ${name} sent the code.`,
    confirmButton: 'Confirm',
    declineButton: 'Decline',
    confirmed: (name: string) => md`Adding **${name}**.`,
    declined: 'Nobody was added, and the code is spent.',
    expired: 'Nobody confirmed this invitation in time. `caraka people invite` makes a new one.',
    cancelled: 'This invitation was cancelled or replaced on the computer.',
    joined: (name: string, channel: string) => md`✅ **${name}** can now use Caraka on ${channel}.`,
    notAdded: (name: string, why: string) =>
      md`⚠️ **${name}** was not added. ${raw(why)}\n\n\`caraka people invite\` makes a new invitation.`,
    waits: (name: string) =>
      md`**${name}** is in \`config.yaml\`, but that file has another edit that is not in effect yet. Apply that edit or take it out, and ${name} gets access.`,
  },
  {
    noOperator:
      'Tidak ada operator di aplikasi chat, jadi tidak ada yang bisa mengonfirmasi undangan. Jalankan "caraka init", atau berikan id-nya dengan "caraka people add".',
    notForYou:
      'Pesan itu memuat kode undangan, jadi tidak dikirim ke agen. Anda sudah punya akses. Kode itu untuk orang yang diundang, di chat pribadinya dengan bot ini.',
    claimed: 'Undangan Anda menunggu konfirmasi operator. Jawabannya akan dikirim ke sini.',
    welcome: (name) => md`✅ Selamat datang, **${name}**. Kirim tugas, atau /help.`,
    notAdmitted: 'Undangan Anda tidak berhasil. Minta undangan baru kepada orang yang mengundang Anda.',
    addPerson: (name) => md`Tambahkan **${name}** ke tim?`,
    linkAccount: (name) => md`Tambahkan akun lain untuk **${name}**?`,
    role: (role) => md`Peran: ${role}`,
    workspaces: (slugs) => md`Workspace: ${slugs ?? 'semua, termasuk yang ditambahkan nanti'}`,
    account: (channel, id) => md`Id ${channel}: ${code(id)}`,
    displayName: (name) => md`Nama tampilan: ${code(name)}`,
    getsAllRights: (name) => md`⚠️ Akun ini akan dianggap sebagai ${name}, dengan semua hak, izin dan memorinya.`,
    checkFirst: (name) =>
      md`Siapa pun bisa memilih nama tampilan apa saja. Konfirmasi hanya jika Anda tahu bahwa ${name} yang mengirim kodenya.`,
    confirmButton: 'Konfirmasi',
    declineButton: 'Tolak',
    confirmed: (name) => md`Menambahkan **${name}**.`,
    declined: 'Tidak ada yang ditambahkan, dan kodenya sudah hangus.',
    expired: 'Undangan ini tidak dikonfirmasi tepat waktu. Buat yang baru dengan `caraka people invite`.',
    cancelled: 'Undangan ini dibatalkan atau diganti di komputer.',
    joined: (name, channel) => md`✅ **${name}** kini bisa memakai Caraka di ${channel}.`,
    notAdded: (name, why) =>
      md`⚠️ **${name}** tidak ditambahkan. ${raw(why)}\n\nBuat undangan baru dengan \`caraka people invite\`.`,
    waits: (name) =>
      md`**${name}** sudah ada di \`config.yaml\`, tetapi berkas itu memuat perubahan lain yang belum berlaku. Terapkan atau batalkan perubahan itu agar ${name} mendapat akses.`,
  },
);
