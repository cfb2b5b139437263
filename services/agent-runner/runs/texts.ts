// Markdown messages about a run, for the chat.

import { catalogue } from '../../../shared/base/catalogue.ts';
import { chatCommand, code, md, paragraphs, raw } from '../../../shared/markdown/write.ts';
import type { Preset } from '../../../shared/presets/presets.ts';

export const runTexts = catalogue(
  {
    usedFallback: (agent: string, why: string) =>
      paragraphs(md`⚠️ ${agent} had to start in its command-line mode, where it cannot ask you before it acts.`, why),
    tripped: (agent: string, call: string) =>
      md`⚠️ ${agent} did this without approval, so it was ended: ${code(call)}. Nothing was undone; ${chatCommand('/diff')} shows what changed. From now on you are asked before it starts here.`,
    denied: (call: string, file: string) =>
      md`🚫 ${code(call)} was refused, because a rule in ${code(file)} forbids it.`,
    tooMuch: (megabytes: number) =>
      `The agent wrote more than ${megabytes} MB in one task, so it was stopped. Its answer so far is kept.`,
    forced: 'The agent did not stop when asked, so its process was ended.',
    notShown: 'A request from the agent could not be shown to you, so it was refused.',
    retrying: (attempt: number) => `Trying the model again (failed ${attempt}×)`,
    whyRetrying({ name, signIn }: Preset, status?: number) {
      if (status === 401 || status === 403)
        return md`⏳ The model's service does not accept ${name}'s sign-in (${status}). The agent is trying again. If that fails, sign in again on the computer${raw(signIn ? md`, with ${code(signIn)}` : '')}.`;
      if (status === 429)
        return md`⏳ The model's service has told ${name} to slow down (429). The agent waits and tries again.`;
      if (status) return md`⏳ The model's service is failing or overloaded (${status}). The agent is trying again.`;
      return md`⏳ ${name} cannot reach the model's service. It is trying again.`;
    },
    waitingForAgent: 'Waiting, because this agent cannot do two things at once',
    restartAgent: 'Restart the agent, and end its background jobs',
    restartEndsJobs:
      'This task needs another agent or other settings, or the agent has one conversation at a time. A restart ends what it keeps running, such as a server. /jobs lists that.',
    keptJobs:
      'This did not start, because it needs an agent restart that would end background jobs. `/jobs` can stop them.',
    savingCheckpoint: 'Saving a checkpoint of the files, so that this task can be undone',
    writeWithoutCheckpoint: 'Change files with no way to undo',
    noCheckpoint: (why: string) =>
      `No checkpoint of the files could be saved, so /undo cannot take back what this task changes. ${why} If you reject, this task may change nothing.`,
    writesRefused: "The agent's changes were refused, because you chose not to go on with no way to undo them.",
    noAttachment: (name: string) => md`The attachment ${code(name)} is no longer here. Send it again.`,
  },
  {
    usedFallback: (agent, why) =>
      paragraphs(
        md`⚠️ ${agent} terpaksa berjalan dalam mode baris perintah, sehingga tidak bisa bertanya sebelum bertindak.`,
        why,
      ),
    tripped: (agent, call) =>
      md`⚠️ ${agent} melakukan ini tanpa izin, jadi dihentikan: ${code(call)}. Tidak ada yang dibatalkan; lihat dengan ${chatCommand('/diff')}. Mulai sekarang Anda ditanya sebelum ia dijalankan di sini.`,
    denied: (call, file) => md`🚫 ${code(call)} ditolak, karena dilarang oleh aturan di ${code(file)}.`,
    tooMuch: (megabytes) =>
      `Agen menulis lebih dari ${megabytes} MB dalam satu tugas, jadi dihentikan. Jawabannya sejauh ini tetap disimpan.`,
    forced: 'Agen tidak berhenti saat diminta, jadi prosesnya diakhiri.',
    notShown: 'Sebuah permintaan dari agen tidak bisa ditampilkan kepada Anda, jadi ditolak.',
    retrying: (attempt) => `Mencoba model lagi (gagal ${attempt}×)`,
    whyRetrying({ name, signIn }, status) {
      if (status === 401 || status === 403)
        return md`⏳ Layanan model menolak login ${name} (${status}). Agen sedang mencoba lagi. Jika tetap gagal, login ulang di komputer${raw(signIn ? md` dengan ${code(signIn)}` : '')}.`;
      if (status === 429) return md`⏳ Layanan model meminta ${name} melambat (429). Agen menunggu lalu mencoba lagi.`;
      if (status)
        return md`⏳ Layanan model sedang bermasalah atau kelebihan beban (${status}). Agen sedang mencoba lagi.`;
      return md`⏳ ${name} tidak bisa menghubungi layanan model. Ia sedang mencoba lagi.`;
    },
    waitingForAgent: 'Menunggu, karena agen ini tidak bisa mengerjakan dua hal sekaligus',
    restartAgent: 'Mulai ulang agen, dan akhiri proses latarnya',
    restartEndsJobs:
      'Tugas ini memerlukan agen atau pengaturan lain, atau agen hanya melayani satu percakapan. Mulai ulang mengakhiri yang masih dijalankannya, misalnya server. Lihat dengan /jobs.',
    keptJobs:
      'Ini tidak dimulai, karena agen harus dimulai ulang dan itu mengakhiri proses latar. `/jobs` bisa menghentikannya.',
    savingCheckpoint: 'Menyimpan checkpoint berkas, supaya tugas ini bisa diurungkan',
    writeWithoutCheckpoint: 'Ubah berkas tanpa bisa diurungkan',
    noCheckpoint: (why) =>
      `Checkpoint berkas tidak bisa disimpan, jadi /undo tidak bisa mengurungkan perubahan dari tugas ini. ${why} Jika Anda menolak, tugas ini tidak boleh mengubah apa pun.`,
    writesRefused: 'Perubahan oleh agen ditolak, karena Anda memilih tidak melanjutkan tanpa bisa mengurungkannya.',
    noAttachment: (name) => md`Lampiran ${code(name)} sudah tidak ada. Kirim ulang.`,
  },
);
export type RunTexts = typeof runTexts.en;
