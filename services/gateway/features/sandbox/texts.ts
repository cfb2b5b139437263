import { catalogue } from '../../../../shared/base/catalogue.ts';
import { md, paragraphs } from '../../../../shared/markdown/write.ts';

const SANDBOX_EXPLANATION = {
  en: 'In the sandbox, the agent edits and runs commands without asking you. Commands can write only to this workspace, and cannot read your credentials. You are still asked before one leaves the sandbox or reaches a new host, as a push or an install does.',
  id: 'Di dalam sandbox, agen menyunting dan menjalankan perintah tanpa bertanya. Perintah hanya bisa menulis ke workspace ini, dan tidak bisa membaca kredensial Anda. Anda tetap ditanya sebelum perintah keluar dari sandbox atau menghubungi host baru, misalnya saat push atau memasang paket.',
};

export const sandboxTexts = catalogue(
  {
    on: (workspace: string) => paragraphs(md`The sandbox is **on** in **${workspace}**.`, SANDBOX_EXPLANATION.en),
    off: (workspace: string) => paragraphs(md`The sandbox is **off** in **${workspace}**.`, SANDBOX_EXPLANATION.en),
    broken: (workspace: string) =>
      md`⚠️ The sandbox is on in **${workspace}**, but it is not working, so you are asked before commands and edits.`,
    brokenUnderTimedGrant:
      "⚠️ The agent's sandbox is not working, so the builds and tests that the timed grant allows can reach all your files. `/lock` ends the grant.",
    unavailable: (workspace: string) => md`The sandbox is **off** in **${workspace}**, and cannot be turned on.`,
    unchecked: (workspace: string, isOn: boolean) =>
      md`The sandbox is ${isOn ? 'on' : 'off'} in **${workspace}**. Caraka cannot check just now whether it works. Try again in a moment.`,
    offer: (workspace: string) =>
      paragraphs(md`Want fewer cards? Turn on the sandbox in **${workspace}**.`, SANDBOX_EXPLANATION.en),
    askTurnOff: (workspace: string) =>
      md`Turn off the sandbox in **${workspace}**? You will be asked before commands and edits again. From the next task, a command that you allow can reach all your files and the network.`,
    locked:
      '🔒 This workspace is locked, so you are asked even about work in the sandbox. The operator can unlock it in `/grants`.',
    fromNextTask: 'A change takes effect from the next task.',
    turnOnButton: 'Turn on',
    notNowButton: 'Not now',
    turnOffButton: 'Turn off',
    keepOnButton: 'Keep on',
    turnedOn: (workspace: string) =>
      md`The sandbox is on in **${workspace}** from the next task. \`/sandbox\` shows or switches it in any workspace.`,
    turnedOff: (workspace: string) =>
      md`The sandbox is off in **${workspace}** from the next task. You are asked before commands and edits again.`,
    unchanged: (workspace: string, isOn: boolean) =>
      md`The sandbox stays ${isOn ? 'on' : 'off'} in **${workspace}**. \`/sandbox\` switches it at any time.`,
    workspaceChanged: (workspace: string) =>
      md`The workspace **${workspace}** has changed since this card, so nothing was switched. Send \`/sandbox\` again.`,
    usage: 'Send `/sandbox` to see it, or `/sandbox on` or `/sandbox off` to switch it.',
    refusals: {
      'not-operator': 'Only the operator can switch the sandbox.',
      'read-only': 'This chat is read-only, so the sandbox cannot be turned on from here.',
    },
  },
  {
    on: (workspace) => paragraphs(md`Sandbox **aktif** di **${workspace}**.`, SANDBOX_EXPLANATION.id),
    off: (workspace) => paragraphs(md`Sandbox **nonaktif** di **${workspace}**.`, SANDBOX_EXPLANATION.id),
    broken: (workspace) =>
      md`⚠️ Sandbox aktif di **${workspace}**, tetapi tidak berfungsi, jadi Anda ditanya sebelum perintah dan suntingan.`,
    brokenUnderTimedGrant:
      '⚠️ Sandbox agen tidak berfungsi, jadi build dan tes yang diloloskan izin berwaktu bisa menjangkau semua berkas Anda. `/lock` mengakhiri izin itu.',
    unavailable: (workspace) => md`Sandbox **nonaktif** di **${workspace}**, dan tidak bisa diaktifkan.`,
    unchecked: (workspace, isOn) =>
      md`Sandbox ${isOn ? 'aktif' : 'nonaktif'} di **${workspace}**. Saat ini Caraka tidak bisa memeriksa apakah sandbox berfungsi. Coba sebentar lagi.`,
    offer: (workspace) =>
      paragraphs(md`Ingin lebih sedikit kartu? Aktifkan sandbox di **${workspace}**.`, SANDBOX_EXPLANATION.id),
    askTurnOff: (workspace) =>
      md`Nonaktifkan sandbox di **${workspace}**? Anda akan ditanya lagi sebelum perintah dan suntingan. Mulai tugas berikutnya, perintah yang Anda izinkan bisa menjangkau semua berkas Anda dan jaringan.`,
    locked:
      '🔒 Workspace ini terkunci, jadi Anda tetap ditanya walau pekerjaannya di sandbox. Operator bisa membuka kuncinya di `/grants`.',
    fromNextTask: 'Perubahan berlaku mulai tugas berikutnya.',
    turnOnButton: 'Aktifkan',
    notNowButton: 'Nanti saja',
    turnOffButton: 'Nonaktifkan',
    keepOnButton: 'Biarkan aktif',
    turnedOn: (workspace) =>
      md`Sandbox aktif di **${workspace}** mulai tugas berikutnya. \`/sandbox\` menampilkan atau mengaturnya di workspace mana pun.`,
    turnedOff: (workspace) =>
      md`Sandbox nonaktif di **${workspace}** mulai tugas berikutnya. Anda ditanya lagi sebelum perintah dan suntingan.`,
    unchanged: (workspace, isOn) =>
      md`Sandbox tetap ${isOn ? 'aktif' : 'nonaktif'} di **${workspace}**. \`/sandbox\` bisa mengubahnya kapan saja.`,
    workspaceChanged: (workspace) =>
      md`Workspace **${workspace}** sudah berubah sejak kartu ini, jadi tidak ada yang diubah. Kirim \`/sandbox\` lagi.`,
    usage: 'Kirim `/sandbox` untuk melihatnya, atau `/sandbox on` atau `/sandbox off` untuk mengubahnya.',
    refusals: {
      'not-operator': 'Hanya operator yang bisa mengubah sandbox.',
      'read-only': 'Chat ini hanya-baca, jadi sandbox tidak bisa diaktifkan dari sini.',
    },
  },
);
