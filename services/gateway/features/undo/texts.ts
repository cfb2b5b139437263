import { duration, money, plural } from '../../../../shared/base/amounts.ts';
import { catalogue } from '../../../../shared/base/catalogue.ts';
import { md } from '../../../../shared/markdown/write.ts';
import type { RequestOf } from '../../../../shared/wire/messages.ts';

type Evidence = RequestOf<'run.evidence'> & { ms: number; cost?: { amount: number; currency: string } };

/** Binary files and renames change no lines. */
const lineCounts = (added: number, removed: number) => (added || removed ? `, +${added} −${removed}` : '');

/** Keeps a number and its unit on one line. */
const unbroken = (text: string) => text.replaceAll(' ', '\u00a0');

const joinWithDots = (...parts: (string | false | undefined)[]) => parts.filter(Boolean).join(' · ');

export const undoTexts = catalogue(
  {
    evidence: ({ files, added, removed, checkpoints, failedCommands, ms, cost }: Evidence) =>
      `📊 ${joinWithDots(
        files > 0 && `${plural(files, 'file')} changed${lineCounts(added, removed)}`,
        !files && checkpoints === 'differ' && 'Only git changed, such as a commit or a branch',
        checkpoints === 'uncounted' && 'The changes could not be counted',
        checkpoints === 'missing' && 'No checkpoint was saved, so this task cannot be undone',
        failedCommands > 0 && `${plural(failedCommands, 'command')} failed`,
        duration(ms, 'en'),
        cost && money(cost),
      )}`,
    commandsFor: {
      turn: '`/diff last` shows the changes, and `/undo` takes them back.',
      undo: '`/redo` brings the changes back.',
    },
    diffButton: 'Diff',
    undoButton: 'Undo',
    redoButton: 'Redo',
    cancelButton: 'Cancel',

    lastTurn: 'The last task that changed something:',
    lastTurnInstead: 'There are no uncommitted changes to show, so here is the last task that changed something:',
    lastTurnUnknown: 'No checkpoint was saved before the last task, so what it changed is not known.',
    noChangedTurn: 'No task here has changed anything, or all have been undone.',

    badCount: (max: number) =>
      `Send \`/undo\` for the last task. Add a number of tasks from 1 to ${max}, as in \`/undo 3\`, or one of its files, as in \`/undo src/cart.ts\`.`,
    nothingToUndo: 'There is nothing to undo: no finished task here has changed anything, or all have been undone.',
    nothingToRedo: 'There is nothing to redo: no task here has been undone.',
    fewerTurns: (count: number) => `Only ${plural(count, 'task')} here can be undone. Send \`/undo ${count}\`.`,
    refusals: {
      'read-only': 'You can only read here, so nothing was changed.',
      'other chat':
        'That work belongs to another chat, so nothing was changed. The operator can do this in their direct chat.',
      'too old': 'That task is too old to undo, so nothing was changed.',
      'no checkpoint':
        'No checkpoint was saved before that task, so it cannot be undone. Nothing was changed. The Undo button under an earlier task still works.',
      undone: 'That task is already undone. `/redo` brings it back.',
      'file undone': 'That file is already undone. `/redo` brings back the last undo.',
      redone: 'That undo has already been taken back.',
      'not their turn': 'Only the person who sent a task, or the operator, can undo it. Nothing was changed.',
      'not their undo': 'Only the person who undid that, or the operator, can bring it back. Nothing was changed.',
      busy: 'Work is running in this workspace, so nothing was changed. Wait for it or `/stop` it, then try again.',
    },

    undoHeading: (turns: number, workspace: string) =>
      md`Undo ${turns === 1 ? 'this task' : `these ${turns} tasks`} in ${workspace}?`,
    redoHeading: (turns: number, workspace: string) =>
      md`Bring back ${turns === 1 ? 'this task' : `these ${turns} tasks`} in ${workspace}?`,
    undoFileHeading: (workspace: string) => md`Undo one file of this task in ${workspace}?`,
    redoFileHeading: (workspace: string) => md`Bring back one file of this task in ${workspace}?`,
    turn: (title: string, ageMs: number) => md`- ${joinWithDots(title, unbroken(`${duration(ageMs, 'en')} ago`))}`,
    deskWarning: '⚠️ Edits that you made on the computer while the task ran are undone too. Later edits stay.',
    cancelled: 'Cancelled. Nothing was changed.',
    chose: (button: string, name: string) => md`${name} chose ${button}.`,
    planChanged: 'The workspace has changed since that card, so nothing was done. Here is a new one.',
    undone: (summary: string) => `↩️ Undone: ${summary}`,
    redone: (summary: string) => `↪️ Brought back: ${summary}`,
  },
  {
    evidence: ({ files, added, removed, checkpoints, failedCommands, ms, cost }) =>
      `📊 ${joinWithDots(
        files > 0 && `${files} berkas berubah${lineCounts(added, removed)}`,
        !files && checkpoints === 'differ' && 'Hanya git yang berubah, misalnya commit atau branch',
        checkpoints === 'uncounted' && 'Perubahannya tidak bisa dihitung',
        checkpoints === 'missing' && 'Tidak ada checkpoint yang disimpan, jadi tugas ini tidak bisa diurungkan',
        failedCommands > 0 && `${failedCommands} perintah gagal`,
        duration(ms, 'id'),
        cost && money(cost),
      )}`,
    commandsFor: {
      turn: '`/diff last` menampilkan perubahannya, dan `/undo` mengurungkannya.',
      undo: '`/redo` mengembalikan perubahannya.',
    },
    diffButton: 'Diff',
    undoButton: 'Urungkan',
    redoButton: 'Kembalikan',
    cancelButton: 'Batal',

    lastTurn: 'Tugas terakhir yang mengubah sesuatu:',
    lastTurnInstead: 'Tidak ada perubahan yang belum di-commit, jadi ini tugas terakhir yang mengubah sesuatu:',
    lastTurnUnknown: 'Tidak ada checkpoint yang disimpan sebelum tugas terakhir, jadi perubahannya tidak diketahui.',
    noChangedTurn: 'Belum ada tugas di sini yang mengubah sesuatu, atau semuanya sudah diurungkan.',

    badCount: (max) =>
      `Kirim \`/undo\` untuk tugas terakhir. Tambahkan jumlah tugas dari 1 sampai ${max}, misalnya \`/undo 3\`, atau salah satu berkasnya, misalnya \`/undo src/cart.ts\`.`,
    nothingToUndo:
      'Tidak ada yang bisa diurungkan: belum ada tugas selesai di sini yang mengubah sesuatu, atau semuanya sudah diurungkan.',
    nothingToRedo: 'Tidak ada yang bisa dikembalikan: belum ada tugas di sini yang diurungkan.',
    fewerTurns: (count) => `Hanya ${count} tugas di sini yang bisa diurungkan. Kirim \`/undo ${count}\`.`,
    refusals: {
      'read-only': 'Anda hanya bisa membaca di sini, jadi tidak ada yang diubah.',
      'other chat':
        'Pekerjaan itu milik chat lain, jadi tidak ada yang diubah. Operator bisa melakukannya di chat pribadinya.',
      'too old': 'Tugas itu terlalu lama untuk diurungkan, jadi tidak ada yang diubah.',
      'no checkpoint':
        'Tidak ada checkpoint yang disimpan sebelum tugas itu, jadi tidak bisa diurungkan. Tidak ada yang diubah. Tombol Urungkan di bawah tugas sebelumnya tetap berfungsi.',
      undone: 'Tugas itu sudah diurungkan. `/redo` mengembalikannya.',
      'file undone': 'Berkas itu sudah diurungkan. `/redo` mengembalikan yang terakhir diurungkan.',
      redone: 'Pengurungan itu sudah dibatalkan.',
      'not their turn': 'Hanya pengirim tugas atau operator yang bisa mengurungkannya. Tidak ada yang diubah.',
      'not their undo':
        'Hanya orang yang mengurungkannya atau operator yang bisa mengembalikannya. Tidak ada yang diubah.',
      busy: 'Ada pekerjaan yang berjalan di workspace ini, jadi tidak ada yang diubah. Tunggu atau `/stop` dulu, lalu coba lagi.',
    },

    undoHeading: (turns, workspace) => md`Urungkan ${turns === 1 ? 'tugas' : `${turns} tugas`} ini di ${workspace}?`,
    redoHeading: (turns, workspace) => md`Kembalikan ${turns === 1 ? 'tugas' : `${turns} tugas`} ini di ${workspace}?`,
    undoFileHeading: (workspace) => md`Urungkan satu berkas dari tugas ini di ${workspace}?`,
    redoFileHeading: (workspace) => md`Kembalikan satu berkas dari tugas ini di ${workspace}?`,
    turn: (title, ageMs) => md`- ${joinWithDots(title, unbroken(`${duration(ageMs, 'id')} lalu`))}`,
    deskWarning: '⚠️ Suntingan Anda di komputer selama tugas itu ikut hilang. Suntingan sesudahnya tetap ada.',
    cancelled: 'Dibatalkan. Tidak ada yang diubah.',
    chose: (button, name) => md`${name} memilih ${button}.`,
    planChanged: 'Workspace sudah berubah sejak kartu itu, jadi tidak ada yang dilakukan. Ini kartu yang baru.',
    undone: (summary) => `↩️ Diurungkan: ${summary}`,
    redone: (summary) => `↪️ Dikembalikan: ${summary}`,
  },
);
