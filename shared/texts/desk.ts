// /resume and /handoff. All of it is markdown, apart from a session's label.
import { code, fence, md, paragraphs } from '../markdown/write.ts';
import { duration } from './amounts.ts';
import { catalogue } from './catalogue.ts';

const DAY_MS = 86_400_000;
const days = (ms: number) => Math.round(ms / DAY_MS);

export const deskTexts = catalogue(
  {
    onlyDirect: 'Use `/resume` in your direct chat with me, since it shows what you did at the computer.',
    cannotList: (agent: string) => md`${agent} cannot list its sessions. ${code('/sessions')} lists this chat's own.`,
    mayNotAsk: (agent: string) =>
      md`${agent} might act without asking here, so it is not started to list its sessions.`,
    otherAgent: (agent: string) => md`${agent} is at work in this workspace. Try again when it is done.`,
    none: (workspace: string) => md`The agent has no sessions for ${workspace} yet.`,
    which: (workspace: string) => md`Which session in **${workspace}** do you want to continue here?`,
    age: (ms: number) => `${ms < 2 * DAY_MS ? duration(ms, 'en') : `${days(ms)} days`} ago`,
    picked: (title: string) => md`▶️ Continuing: ${title}`,
    busy: 'That session has a task running or waiting. Let it finish, or use `/stop`.',
    moved: 'The operator has taken this conversation to another chat. The next task here starts afresh.',
    forgotten: 'The agent no longer has that session. The next task here starts afresh.',
    recap: (agent: string, asked: string, answered: string) =>
      paragraphs(
        asked && md`**You:** ${asked}`,
        answered && md`**${agent}:** ${answered}`,
        'Write here to continue. If it is still open at the computer, quit it there first.',
      ),
    nothingToHand: 'There is no session here that the agent could continue yet.',
    handedOff: (command: string) =>
      paragraphs(
        '🖥 The session is released. Continue it at the computer:',
        fence(command, 'sh'),
        'To take it back, quit it there and write here.',
      ),
    noCommand: (agent: string, id: string) =>
      md`🖥 The session is released. Its id is ${code(id)}. The preset of ${agent} has no ${code('desk')} command, so open it in the agent's own way.`,
  },
  {
    onlyDirect: 'Pakai `/resume` di chat pribadi dengan saya, karena isinya adalah pekerjaan Anda di komputer.',
    cannotList: (agent) =>
      md`${agent} tidak bisa menampilkan daftar sesinya. ${code('/sessions')} menampilkan sesi chat ini.`,
    mayNotAsk: (agent) =>
      md`${agent} bisa saja bertindak tanpa izin di sini, jadi tidak dijalankan untuk menampilkan daftar sesinya.`,
    otherAgent: (agent) => md`${agent} sedang bekerja di workspace ini. Coba lagi setelah selesai.`,
    none: (workspace) => md`Agen belum punya sesi untuk ${workspace}.`,
    which: (workspace) => md`Sesi mana di **${workspace}** yang ingin dilanjutkan di sini?`,
    age: (ms) => `${ms < 2 * DAY_MS ? duration(ms, 'id') : `${days(ms)} hari`} lalu`,
    picked: (title) => md`▶️ Melanjutkan: ${title}`,
    busy: 'Di sesi itu ada tugas yang berjalan atau menunggu. Tunggu sampai selesai, atau pakai `/stop`.',
    moved: 'Operator memindahkan percakapan ini ke chat lain. Tugas berikutnya di sini dimulai dari awal.',
    forgotten: 'Agen sudah tidak menyimpan sesi itu. Tugas berikutnya di sini dimulai dari awal.',
    recap: (agent, asked, answered) =>
      paragraphs(
        asked && md`**Anda:** ${asked}`,
        answered && md`**${agent}:** ${answered}`,
        'Tulis di sini untuk melanjutkan. Jika sesinya masih terbuka di komputer, tutup dulu di sana.',
      ),
    nothingToHand: 'Di sini belum ada sesi yang bisa dilanjutkan agen.',
    handedOff: (command) =>
      paragraphs(
        '🖥 Sesi sudah dilepas. Lanjutkan di komputer:',
        fence(command, 'sh'),
        'Untuk mengambilnya kembali, tutup di sana lalu tulis di sini.',
      ),
    noCommand: (agent, id) =>
      md`🖥 Sesi sudah dilepas. Id-nya ${code(id)}. Preset ${agent} tidak punya perintah ${code('desk')}, jadi buka dengan cara agen itu sendiri.`,
  },
);
