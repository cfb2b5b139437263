// Texts about an agent that more than one process shows or recognises. All are markdown.
import { catalogue } from '../base/catalogue.ts';
import { code, md } from '../markdown/write.ts';

type ConsentReason = { why: 'cli' | 'unproven' | 'settings' | 'tripped'; file?: string };

export const presetTexts = catalogue(
  {
    signIn: (agent: string, command: string | undefined) =>
      command
        ? md`${agent} is not signed in. Run ${code(command)} on the computer, then try again.`
        : md`${agent} is not signed in. Sign in to it on the computer, then try again.`,
    consentReason: ({ why, file = '' }: ConsentReason) =>
      ({
        cli: 'In its command-line mode it has no way to ask.',
        unproven: 'Caraka has no proof that this agent asks first.',
        settings: md`The settings in ${code(file)} can let it act without asking.`,
        tripped: 'It has acted in this workspace without approval before.',
      })[why],
    brokenSettings: (agent: string, file: string) =>
      md`${agent} was not started, because Caraka cannot read ${code(file)}, which may forbid it some things. Fix that file's syntax, then send the task again.`,
    consentButton: 'Run without approval',
  },
  {
    signIn: (agent, command) =>
      command
        ? md`${agent} belum login. Jalankan ${code(command)} di komputer, lalu coba lagi.`
        : md`${agent} belum login. Login dulu di komputer, lalu coba lagi.`,
    consentReason: ({ why, file = '' }) =>
      ({
        cli: 'Dalam mode baris perintah ia tidak bisa meminta izin.',
        unproven: 'Caraka tidak punya bukti bahwa agen ini meminta izin dulu.',
        settings: md`Pengaturan di ${code(file)} bisa membuatnya tidak meminta izin.`,
        tripped: 'Ia pernah bertindak di workspace ini tanpa izin.',
      })[why],
    brokenSettings: (agent, file) =>
      md`${agent} tidak dijalankan, karena Caraka tidak bisa membaca ${code(file)}, yang mungkin berisi larangan untuknya. Perbaiki sintaks berkas itu, lalu kirim lagi tugasnya.`,
    consentButton: 'Jalankan tanpa persetujuan',
  },
);
