import { duration, plural } from '../../../../../shared/base/amounts.ts';
import type { Language } from '../../../../../shared/base/catalogue.ts';
import { catalogue } from '../../../../../shared/base/catalogue.ts';
import { lines, md, paragraphs, raw } from '../../../../../shared/markdown/write.ts';
import { scopeTexts } from '../../../../../shared/schema/grant-texts.ts';
import type { Grant } from '../../../../../shared/schema/grants.ts';

interface GrantLineDetails {
  /** The title of the grant's session, if it has one. */
  title?: string;
  leftMs: number;
  /** Whether the grant is limited to another chat than the one in which it is shown. */
  isElsewhere: boolean;
}

/** Formats a number of minutes as a time span, in the given language. */
const minutesText = (minutes: number, language: Language) => duration(minutes * 60_000, language);

export const grantTexts = catalogue(
  {
    offerTimed: (workspace: string, minutes?: number) =>
      paragraphs(
        md`**Grant ordinary work in ${workspace} for ${minutes ? minutesText(minutes, 'en') : 'how long'}?**`,
        'For tasks that you type in this chat, edits, builds, tests, local git and look-ups such as `git fetch` will go ahead without asking you.',
        "If the agent has a sandbox, new tasks run in it, and nothing that stays inside it asks. With no sandbox, a test runs the repository's code with access to all your files.",
      ),
    grantButton: 'Grant it',
    cancelButton: 'Cancel',
    timedGranted: (workspace: string, minutes: number, who: string) =>
      md`⚡ ${who} granted ordinary work in **${workspace}** for ${minutesText(minutes, 'en')}. Edits, builds and tests go ahead without asking. \`/lock\` ends that.`,
    notGranted: 'Nothing was granted.',
    timedEndsSoon: (workspace: string, leftMs: number) =>
      md`⏳ The timed grant in **${workspace}** ends in ${duration(leftMs, 'en')}. The agent will then ask you again before each change.`,
    timedEnded: (workspace: string, why: 'expired' | 'restart') =>
      md`🔒 The timed grant in **${workspace}** has ended${why === 'restart' ? ', because Caraka restarted' : ''}.`,
    extendButton: (minutes: number) => `Extend for ${minutesText(minutes, 'en')}`,
    howLong: 'Say for how long, as in `/yolo 15m`.',
    tooLong: (most: number) => `A timed grant lasts at most ${most} minutes. Ask for a shorter one.`,
    noGrantInReadOnly: 'This chat or sender is read-only, so nothing can be granted here.',
    noSuchWorkspace: (slug: string, known: string[]) =>
      `There is no workspace "${slug}". The config has: ${known.join(', ') || 'none'}.`,
    noBypassWithSecondApproval: (workspace: string) =>
      `${workspace} has secondApproval, and a bypass would hide the requests that need two people. Run the command without --bypass.`,
    bypassSkips: (names: string[]) =>
      `The bypass does not apply to the tasks of ${names.join(', ')}: with confirmOn, Caraka must see each request.`,
    grantedFromTerminal: (workspace: string, minutes: number, bypass: boolean) =>
      bypass
        ? `For ${minutesText(minutes, 'en')}, tasks that the operator types in a direct chat run in ${workspace} with no asking at all. When that ends, so does the agent.`
        : `For ${minutesText(minutes, 'en')}, ordinary requests in ${workspace} need no card, in tasks that the operator types in a direct chat.`,

    listHeading: (page: number, pageCount: number) =>
      `**Grants: what goes ahead without a card**${pageCount > 1 ? ` (${page}/${pageCount})` : ''}`,
    noGrants:
      'There are no grants here, so you are asked before every change. `/yolo` and `/sandbox` make the agent ask less.',
    entry(grant: Grant, { title, leftMs, isElsewhere }: GrantLineDetails): string {
      const sessionName = raw(title ? md` “${title}”` : '');
      const termLabels = {
        timed: `${duration(leftMs, 'en')} left`,
        task: md`only for the running task${sessionName}`,
        session: md`only for the session${sessionName}`,
        lasting: 'always',
        config: 'always, from the config',
      };
      const term = grant.isSuspended ? 'suspended' : termLabels[grant.term];
      return md`**${grant.workspace}**: ${raw(scopeTexts.en.describe(grant))} · ${raw(term + (isElsewhere ? ', in another chat' : ''))}`;
    },
    moreGrants: (count: number) => `…and ${count} more in \`/grants\``,
    endButton: (position: number) => `End ${position}`,
    nextPageButton: 'Next page',
    noGrantsForRole: 'No grant applies to the tasks of a guest or a viewer, so you have none to list or to lock.',
    sandboxTakesTwoTaps: 'Turning the sandbox off takes two taps here. Send `/sandbox off`.',
    onlyOperatorEnds: 'Only the operator can end a lasting grant. `/lock` suspends them.',
    ended: (grant: Grant) =>
      lines(
        md`✅ Ended in **${grant.workspace}**: ${raw(scopeTexts.en.describe(grant))}.`,
        grant.scope === 'sandbox' &&
          'Commands ask first again, and run outside the sandbox. `/sandbox` turns it back on.',
        grant.term === 'config' && 'It stays ended, though config.yaml still lists it.',
      ),
    alreadyEnded: 'That grant had already ended.',
    allowTakenBack: 'Its request was allowed by a grant that ended while its machine could not be reached.',
    turnStopped:
      '🔒 This task was using a grant that is no longer in force, so its agent has to restart. `/retry` continues the task.',

    locked({ ended, suspended }: { ended: number; suspended: number }) {
      if (!ended && !suspended) return '🔒 There were no grants to end.';
      return [
        '🔒 Locked.',
        ended > 0 && `${plural(ended, 'grant')} ended.`,
        suspended > 0 &&
          `${plural(suspended, 'lasting grant')} suspended, until the operator chooses Resume grants in \`/grants\`.`,
      ]
        .filter(Boolean)
        .join(' ');
    },
    lockedIn: (slugs: string[]) =>
      md`🔒 Locked: ${slugs.join(', ')}. Lasting grants are suspended there, so the agent asks again.`,
    resumeButton: 'Resume grants',
    askToResume: (slug: string) => md`Put the lasting grants of **${slug}** back in force?`,
    resumeTakesTwoTaps: 'That takes two taps, so it has a card of its own.',
    resumed: (slugs: string[]) =>
      slugs.length ? md`⚡ Lasting grants are in force again in ${slugs.join(', ')}.` : 'Nothing is locked here.',
  },
  {
    offerTimed: (workspace, minutes) =>
      paragraphs(
        md`**Izinkan pekerjaan biasa di ${workspace} selama ${minutes ? minutesText(minutes, 'id') : 'berapa lama'}?**`,
        'Untuk tugas yang Anda ketik di chat ini, suntingan, build, tes, git lokal, dan pencarian seperti `git fetch` berjalan tanpa bertanya.',
        'Jika agen punya sandbox, tugas baru berjalan di dalamnya, dan semua yang tetap di dalam berjalan tanpa bertanya. Tanpa sandbox, tes menjalankan kode repositori dengan akses ke semua berkas Anda.',
      ),
    grantButton: 'Beri izin',
    cancelButton: 'Batal',
    timedGranted: (workspace, minutes, who) =>
      md`⚡ ${who} mengizinkan pekerjaan biasa di **${workspace}** selama ${minutesText(minutes, 'id')}. Suntingan, build, dan tes berjalan tanpa bertanya. \`/lock\` mengakhirinya.`,
    notGranted: 'Tidak ada izin yang diberikan.',
    timedEndsSoon: (workspace, leftMs) =>
      md`⏳ Izin berwaktu di **${workspace}** berakhir dalam ${duration(leftMs, 'id')}. Setelah itu agen kembali bertanya sebelum setiap perubahan.`,
    timedEnded: (workspace, why) =>
      md`🔒 Izin berwaktu di **${workspace}** sudah berakhir${why === 'restart' ? ', karena Caraka dimulai ulang' : ''}.`,
    extendButton: (minutes) => `Perpanjang ${minutesText(minutes, 'id')}`,
    howLong: 'Sebutkan lamanya, misalnya `/yolo 15m`.',
    tooLong: (most) => `Izin berwaktu paling lama ${most} menit. Minta yang lebih singkat.`,
    noGrantInReadOnly: 'Chat atau pengirim ini hanya-baca, jadi izin tidak bisa diberikan di sini.',
    noSuchWorkspace: (slug, known) =>
      `Tidak ada workspace "${slug}". Config berisi: ${known.join(', ') || 'tidak ada'}.`,
    noBypassWithSecondApproval: (workspace) =>
      `${workspace} memakai secondApproval, dan bypass akan menyembunyikan permintaan yang perlu dua orang. Jalankan perintahnya tanpa --bypass.`,
    bypassSkips: (names) =>
      `Bypass tidak berlaku untuk tugas dari ${names.join(', ')}: dengan confirmOn, Caraka harus melihat setiap permintaan.`,
    grantedFromTerminal: (workspace, minutes, bypass) =>
      bypass
        ? `Selama ${minutesText(minutes, 'id')}, tugas yang diketik operator di chat pribadi berjalan di ${workspace} tanpa bertanya sama sekali. Setelah itu agen dihentikan.`
        : `Selama ${minutesText(minutes, 'id')}, permintaan biasa di ${workspace} tidak perlu kartu, untuk tugas yang diketik operator di chat pribadi.`,

    listHeading: (page, pageCount) =>
      `**Izin: yang berjalan tanpa kartu**${pageCount > 1 ? ` (${page}/${pageCount})` : ''}`,
    noGrants:
      'Tidak ada izin di sini, jadi Anda ditanya sebelum setiap perubahan. `/yolo` dan `/sandbox` mengurangi pertanyaannya.',
    entry(grant, { title, leftMs, isElsewhere }) {
      const sessionName = raw(title ? md` “${title}”` : '');
      const termLabels = {
        timed: `sisa ${duration(leftMs, 'id')}`,
        task: md`hanya untuk tugas yang sedang berjalan${sessionName}`,
        session: md`hanya untuk sesi${sessionName}`,
        lasting: 'selalu',
        config: 'selalu, dari config',
      };
      const term = grant.isSuspended ? 'ditangguhkan' : termLabels[grant.term];
      return md`**${grant.workspace}**: ${raw(scopeTexts.id.describe(grant))} · ${raw(term + (isElsewhere ? ', di chat lain' : ''))}`;
    },
    moreGrants: (count) => `…dan ${count} lagi di \`/grants\``,
    endButton: (position) => `Akhiri ${position}`,
    nextPageButton: 'Halaman berikutnya',
    noGrantsForRole:
      'Izin tidak berlaku untuk tugas dari guest atau viewer, jadi tidak ada yang bisa Anda lihat atau kunci.',
    sandboxTakesTwoTaps: 'Mematikan sandbox di sini perlu dua ketukan. Kirim `/sandbox off`.',
    onlyOperatorEnds: 'Hanya operator yang bisa mengakhiri izin tetap. `/lock` menangguhkannya.',
    ended: (grant) =>
      lines(
        md`✅ Diakhiri di **${grant.workspace}**: ${raw(scopeTexts.id.describe(grant))}.`,
        grant.scope === 'sandbox' &&
          'Perintah kembali meminta izin, dan berjalan di luar sandbox. `/sandbox` menyalakannya lagi.',
        grant.term === 'config' && 'Izin ini tetap berakhir, walau masih tercantum di config.yaml.',
      ),
    alreadyEnded: 'Izin itu sudah berakhir sebelumnya.',
    allowTakenBack: 'Permintaannya disetujui oleh izin yang berakhir saat mesinnya tidak terjangkau.',
    turnStopped:
      '🔒 Tugas ini memakai izin yang tidak berlaku lagi, jadi agennya harus dimulai ulang. `/retry` melanjutkan tugasnya.',

    locked({ ended, suspended }) {
      if (!ended && !suspended) return '🔒 Tidak ada izin untuk diakhiri.';
      return [
        '🔒 Terkunci.',
        ended > 0 && `${ended} izin diakhiri.`,
        suspended > 0 && `${suspended} izin tetap ditangguhkan, sampai operator memilih Lanjutkan izin di \`/grants\`.`,
      ]
        .filter(Boolean)
        .join(' ');
    },
    lockedIn: (slugs) =>
      md`🔒 Terkunci: ${slugs.join(', ')}. Izin tetap di sana ditangguhkan, jadi agen kembali bertanya.`,
    resumeButton: 'Lanjutkan izin',
    askToResume: (slug) => md`Berlakukan lagi izin tetap di **${slug}**?`,
    resumeTakesTwoTaps: 'Itu perlu dua ketukan, jadi ada kartunya sendiri.',
    resumed: (slugs) =>
      slugs.length ? md`⚡ Izin tetap berlaku lagi di ${slugs.join(', ')}.` : 'Tidak ada yang terkunci di sini.',
  },
);
