import { catalogue } from '../../../../../shared/base/catalogue.ts';
import { md } from '../../../../../shared/markdown/write.ts';

export const codeTexts = catalogue(
  {
    heading: (summary: string, workspace: string) => md`**Turn on ${summary} in ${workspace}?**`,
    tooLong: (summary: string, workspace: string) =>
      md`Left off in ${workspace}: ${summary}. Their settings are too long to review in a chat. If you trust them, set \`projectSettings: true\` for this workspace.`,
    hasChanged: 'This has changed since you turned it on, so it is off again.',
    runsUnasked:
      'Your task goes on without this. Once it is on, the agent runs it under your account, and never asks first.',
    runsUnconfined:
      '⚠️ Your task goes on without this. Once it is on, it runs under your account, without asking and **outside the sandbox**, even code that the agent has just edited.',
    turnOnButton: 'Turn on',
    notNowButton: 'Not now',
    grantLabel: (summary: string, leavesSandbox: boolean) =>
      leavesSandbox ? `${summary}, outside the sandbox` : summary,
    turnedOn: (summary: string, workspace: string) =>
      md`✅ Turned on from the next task in ${workspace}: ${summary}. \`/grants\` can end that.`,
    locked: 'The workspace is locked, so it stays off until you choose Resume grants in `/grants`.',
    leftOff: 'Left off. `/hooks` offers it again.',
    changed: 'This offer is out of date. `/hooks` shows the current one.',
    onlyInDirectChat: 'Send `/hooks` in your direct chat, since it can show your own settings.',
    allOn: 'All hooks and MCP servers that were found here are on. `/grants` can end that.',
    noneFound: 'There is no hook or MCP server to turn on here. Caraka looks for them when a task starts.',
  },
  {
    heading: (summary, workspace) => md`**Nyalakan ${summary} di ${workspace}?**`,
    tooLong: (summary, workspace) =>
      md`Tetap mati di ${workspace}: ${summary}. Setelannya terlalu panjang untuk ditinjau di chat. Jika Anda memercayainya, atur \`projectSettings: true\` untuk workspace ini.`,
    hasChanged: 'Isinya berubah sejak Anda menyalakannya, jadi kini mati lagi.',
    runsUnasked:
      'Tugas Anda tetap berjalan tanpanya. Setelah menyala, agen menjalankannya dengan akun Anda, tanpa bertanya dulu.',
    runsUnconfined:
      '⚠️ Tugas Anda tetap berjalan tanpanya. Setelah menyala, ia berjalan dengan akun Anda, tanpa bertanya dan **di luar sandbox**, termasuk kode yang baru saja disunting agen.',
    turnOnButton: 'Nyalakan',
    notNowButton: 'Nanti saja',
    grantLabel: (summary, leavesSandbox) => (leavesSandbox ? `${summary}, di luar sandbox` : summary),
    turnedOn: (summary, workspace) =>
      md`✅ Menyala mulai tugas berikutnya di ${workspace}: ${summary}. \`/grants\` bisa mengakhirinya.`,
    locked: 'Workspace ini terkunci, jadi tetap mati sampai Anda memilih Lanjutkan izin di `/grants`.',
    leftOff: 'Dibiarkan mati. `/hooks` menawarkannya lagi.',
    changed: 'Tawaran ini sudah usang. `/hooks` menampilkan yang terbaru.',
    onlyInDirectChat: 'Kirim `/hooks` di chat pribadi Anda, karena isinya bisa memuat setelan Anda sendiri.',
    allOn: 'Semua hook dan server MCP yang ditemukan di sini sudah menyala. `/grants` bisa mengakhirinya.',
    noneFound: 'Tidak ada hook atau server MCP untuk dinyalakan di sini. Caraka mencarinya saat tugas dimulai.',
  },
);
