import { code, md, paragraphs } from '../markdown/write.ts';
import { duration, plural } from './amounts.ts';
import { catalogue, type Language } from './catalogue.ts';

interface Entry {
  workspace: string;
  /** Only a grant has one. */
  label: string | null;
  bypass: number;
  leftMs: number;
}

const span = (minutes: number, language: Language) => duration(minutes * 60_000, language);

export const trustTexts = catalogue(
  {
    offer: (workspace: string, minutes: number) =>
      paragraphs(
        md`**Trust the agent in ${workspace} for ${span(minutes, 'en')}?**`,
        'For tasks that you type in this chat, edits, builds, tests and local git will go ahead without a card. Anything high-risk still asks.',
        "This is no sandbox: a test runs the repository's code.",
      ),
    openButton: 'Open the window',
    cancelButton: 'Cancel',
    opened: (workspace: string, minutes: number, who: string) =>
      md`⚡ ${who} opened a trust window on **${workspace}** for ${span(minutes, 'en')}. \`/lock\` closes it.`,
    notOpened: 'No trust window was opened.',
    windowClosed: (workspace: string, why: 'expired' | 'restart') =>
      md`🔒 The trust window on **${workspace}** has closed${why === 'restart' ? ', because Caraka restarted' : ''}. Requests get cards again.`,
    howLong: 'Say for how long, as in `/yolo 15m`.',
    tooLong: (most: number) => `A trust window lasts at most ${most} minutes. Ask for a shorter one.`,
    readOnly: 'This chat or sender is read-only, so no trust window can be opened here.',
    entry: ({ workspace, label, bypass, leftMs }: Entry) =>
      label
        ? md`⚡ Grant on ${workspace} for ${code(label)}: ${duration(leftMs, 'en')} left`
        : md`⚡ ${bypass ? 'Bypass' : 'Trust window'} on ${workspace}: ${duration(leftMs, 'en')} left`,
    consentEntry: (agent: string, workspace: string) =>
      md`⚡ ${agent} runs without approval in ${workspace}, in the sessions where that was agreed`,
    none: 'No trust window or grant is open here.',
    locked: (closed: number) =>
      closed ? `🔒 Locked: ${plural(closed, 'standing permission')} closed.` : '🔒 Nothing was open.',
    noSuchWorkspace: (slug: string, known: string[]) =>
      `There is no workspace "${slug}". The config has: ${known.join(', ')}.`,
    openedFromTerminal: (workspace: string, minutes: number, bypass: boolean) =>
      bypass
        ? `For ${span(minutes, 'en')}, tasks that the operator types in a direct chat run in ${workspace} with no asking at all. When that ends, so does the agent.`
        : `For ${span(minutes, 'en')}, ordinary requests in ${workspace} need no card, in tasks that the operator types in a direct chat.`,
  },
  {
    offer: (workspace, minutes) =>
      paragraphs(
        md`**Percayai agen di ${workspace} selama ${span(minutes, 'id')}?**`,
        'Untuk tugas yang Anda ketik di chat ini, suntingan, build, tes, dan git lokal berjalan tanpa kartu. Yang berisiko tinggi tetap bertanya.',
        'Ini bukan sandbox: tes menjalankan kode repositori.',
      ),
    openButton: 'Buka jendela',
    cancelButton: 'Batal',
    opened: (workspace, minutes, who) =>
      md`⚡ ${who} membuka jendela kepercayaan di **${workspace}** selama ${span(minutes, 'id')}. \`/lock\` menutupnya.`,
    notOpened: 'Jendela kepercayaan tidak dibuka.',
    windowClosed: (workspace, why) =>
      md`🔒 Jendela kepercayaan di **${workspace}** sudah ditutup${why === 'restart' ? ', karena Caraka dimulai ulang' : ''}. Permintaan kembali memakai kartu.`,
    howLong: 'Sebutkan lamanya, misalnya `/yolo 15m`.',
    tooLong: (most) => `Jendela kepercayaan paling lama ${most} menit. Minta yang lebih singkat.`,
    readOnly: 'Chat atau pengirim ini hanya-baca, jadi jendela kepercayaan tidak bisa dibuka di sini.',
    entry: ({ workspace, label, bypass, leftMs }) =>
      label
        ? md`⚡ Izin di ${workspace} untuk ${code(label)}: sisa ${duration(leftMs, 'id')}`
        : md`⚡ ${bypass ? 'Bypass' : 'Jendela kepercayaan'} di ${workspace}: sisa ${duration(leftMs, 'id')}`,
    consentEntry: (agent, workspace) =>
      md`⚡ ${agent} berjalan tanpa persetujuan di ${workspace}, di sesi yang sudah menyetujuinya`,
    none: 'Tidak ada jendela kepercayaan atau izin yang terbuka di sini.',
    locked: (closed) => (closed ? `🔒 Terkunci: ${closed} izin ditutup.` : '🔒 Tidak ada yang terbuka.'),
    noSuchWorkspace: (slug, known) => `Tidak ada workspace "${slug}". Config berisi: ${known.join(', ')}.`,
    openedFromTerminal: (workspace, minutes, bypass) =>
      bypass
        ? `Selama ${span(minutes, 'id')}, tugas yang diketik operator di chat pribadi berjalan di ${workspace} tanpa bertanya sama sekali. Setelah itu agen dihentikan.`
        : `Selama ${span(minutes, 'id')}, permintaan biasa di ${workspace} tidak perlu kartu, untuk tugas yang diketik operator di chat pribadi.`,
  },
);
