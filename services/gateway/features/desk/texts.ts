import { duration } from '../../../../shared/base/amounts.ts';
import { catalogue } from '../../../../shared/base/catalogue.ts';
import { md } from '../../../../shared/markdown/write.ts';

const DAY_MS = 86_400_000;

const wholeDays = (ms: number) => Math.round(ms / DAY_MS);

export const deskTexts = catalogue(
  {
    onlyDirect: 'Use `/resume` in your direct chat with me, since it shows what you did at the computer.',
    mayNotAsk: (agent: string) =>
      md`${agent} might act without asking here, so Caraka does not start it just to list its sessions. /sessions lists those of this chat.`,
    none: (workspace: string) => md`The agent has no sessions for ${workspace} yet.`,
    which: (workspace: string) => md`Which session in **${workspace}** do you want to continue here?`,
    age: (ms: number) => `${ms < 2 * DAY_MS ? duration(ms, 'en') : `${wholeDays(ms)} days`} ago`,
    picked: (title: string) => md`▶️ Continuing: ${title}`,
    busy: 'That session has a task running or waiting. Let it finish, or use `/stop`.',
    moved: 'The operator has taken this conversation to another chat. The next task here starts afresh.',
    nothingToHand: 'There is no session here to continue on the computer yet. Send a task first.',
  },
  {
    onlyDirect: 'Pakai `/resume` di chat pribadi dengan saya, karena isinya adalah pekerjaan Anda di komputer.',
    mayNotAsk: (agent) =>
      md`${agent} bisa saja bertindak tanpa izin di sini, jadi Caraka tidak menjalankannya hanya untuk melihat daftar sesi. /sessions menampilkan sesi chat ini.`,
    none: (workspace) => md`Agen belum punya sesi untuk ${workspace}.`,
    which: (workspace) => md`Sesi mana di **${workspace}** yang ingin dilanjutkan di sini?`,
    age: (ms) => `${ms < 2 * DAY_MS ? duration(ms, 'id') : `${wholeDays(ms)} hari`} lalu`,
    picked: (title) => md`▶️ Melanjutkan: ${title}`,
    busy: 'Di sesi itu ada tugas yang berjalan atau menunggu. Tunggu sampai selesai, atau pakai `/stop`.',
    moved: 'Operator memindahkan percakapan ini ke chat lain. Tugas berikutnya di sini dimulai dari awal.',
    nothingToHand: 'Di sini belum ada sesi untuk dilanjutkan di komputer. Kirim tugas dulu.',
  },
);
