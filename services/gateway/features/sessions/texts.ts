import { catalogue } from '../../../../shared/base/catalogue.ts';
import { md, raw } from '../../../../shared/markdown/write.ts';

export const sessionTexts = catalogue(
  {
    whichSession: 'Which session do you want to continue?',
    sessionPicked: (label: string) => md`Continuing ${raw(label)}`,
    continueHere: '👋 This session continues here.',
    noSession: 'This chat has no open session. Send a task to start one.',
    noSessionHere: 'No session is open here. Send `/close` where the session is.',
    stillBusy: 'This session still has a task. End it first with `/stop` or `/queue`.',
    sessionClosed: '🗄 Session closed. The next task starts a new one.',
  },
  {
    whichSession: 'Sesi mana yang ingin dilanjutkan?',
    sessionPicked: (label) => md`Melanjutkan ${raw(label)}`,
    continueHere: '👋 Sesi ini berlanjut di sini.',
    noSession: 'Chat ini tidak punya sesi terbuka. Kirim tugas untuk memulainya.',
    noSessionHere: 'Tidak ada sesi terbuka di sini. Kirim `/close` di tempat sesinya.',
    stillBusy: 'Sesi ini masih punya tugas. Akhiri dulu dengan `/stop` atau `/queue`.',
    sessionClosed: '🗄 Sesi ditutup. Tugas berikutnya memulai sesi baru.',
  },
);
