// What the runner tells the chat. All of it is markdown.
import { code, fence, md, paragraphs, shorten } from '../markdown/write.ts';
import { catalogue } from '../base/catalogue.ts';

export const quoted = (output: string) => output && fence(output.split('\n').slice(-12).join('\n').slice(-1000).trim());
const brief = (detail: string) => shorten(detail, 500);

export const runnerTexts = catalogue(
  {
    noWorkspace: (slug: string) =>
      md`The runner knows no workspace ${code(slug)}. If you have just changed the config, run ${code('caraka ctl restart')}.`,
    noFolder: (slug: string, path: string) =>
      md`The folder of ${code(slug)} is missing: ${code(path)}. Put it back, or correct its path in the config.`,
    noPreset: (id: string, known: string[], problems: string[]) =>
      paragraphs(
        md`There is no agent preset ${code(id)}. Choose one of these: ${known.join(', ')}.`,
        problems.length > 0 && `These preset files did not load:\n${quoted(problems.join('\n'))}`,
      ),
    noCommand: (agent: string, command: string, installable: string | undefined) =>
      md`${agent} cannot start: ${code(command)} is not on Caraka's PATH. ` +
      (installable
        ? md`Run ${code(`caraka agents install ${installable}`)} on the computer.`
        : 'Install it, or give its full path in the preset.'),
    oldNode: (agent: string, least: number) =>
      md`${agent} needs Node ${least} or newer, and there is none on Caraka's PATH. Install one on the computer, as with ${code(`nvm install ${least}`)}, add its folder to the end of PATH, and start Caraka again.`,
    signIn: (agent: string, command: string | undefined) =>
      command
        ? md`${agent} is not signed in. Run ${code(command)} on the computer, then try again.`
        : md`${agent} is not signed in. Sign in to it on the computer, then try again.`,
    otherProtocol: (agent: string, version: number) =>
      md`${agent} speaks version ${version} of the Agent Client Protocol, and Caraka speaks version 1. Install a version of it that does too.`,
    wrongMode: (agent: string, mode: string, detail: string) =>
      paragraphs(
        md`${agent} would not go into its ${code(mode)} mode, so it was ended. Check the modes in its preset.`,
        quoted(detail),
      ),
    silent: (agent: string, seconds: number) =>
      md`${agent} did not respond for ${seconds} seconds, so it was ended. Check that it starts on the computer.`,
    exited: (agent: string, status: string, lastWords: string) =>
      paragraphs(md`${agent} exited unexpectedly (${status}).`, quoted(lastWords)),
    ended: (agent: string) => md`${agent} was ended before it finished.`,
    endlessLine: (agent: string) => md`${agent} sent a message of more than 32 MB, so it was ended.`,
    refused: (agent: string, detail: string) => md`${agent} reported an error: ${brief(detail)}`,
    declined: (agent: string) => md`${agent} declined to go on. Try putting the task another way.`,
    cutShort: (agent: string) => md`${agent} reached its own limit for one turn. Tell it to continue.`,
    tooLong: (minutes: number) =>
      md`The task reached its limit of ${minutes} min (${code('limits.runMinutes')}). Tell the agent to continue if you want more.`,
    tooMuch: (megabytes: number) => `The agent wrote more than ${megabytes} MB in one turn. What came is kept.`,
    forced: 'The agent did not stop when asked, so its process was ended.',
    stopping: "Caraka's agent runner was stopped.",
    onlyAlways: 'A request was refused because the agent offered only a standing permission, which Caraka never gives.',
    noRoom: 'The disk is full. A request is waiting for free space.',
    notShown: 'A request from the agent could not be shown to you, so it was refused.',
    noAttachment: (name: string) => md`The attachment ${code(name)} is no longer here. Send it again.`,
    notOpen: 'The agent is no longer waiting for that.',
    notSteered: 'The running turn could not take that.',
    unexpected: (detail: string) =>
      md`Something went wrong in Caraka: ${brief(detail)}. See ${code('caraka ctl logs agent-runner')}.`,
    partlyHidden: 'Part of it looks like a secret and is hidden here.',
    replacesFile: 'replaces all that the file now holds',
  },
  {
    noWorkspace: (slug) =>
      md`Runner tidak mengenal workspace ${code(slug)}. Jika konfigurasi baru saja diubah, jalankan ${code('caraka ctl restart')}.`,
    noFolder: (slug, path) =>
      md`Folder untuk ${code(slug)} tidak ada: ${code(path)}. Kembalikan foldernya, atau perbaiki path-nya di konfigurasi.`,
    noPreset: (id, known, problems) =>
      paragraphs(
        md`Tidak ada preset agen ${code(id)}. Pilih salah satu dari: ${known.join(', ')}.`,
        problems.length > 0 && `Berkas preset ini gagal dimuat:\n${quoted(problems.join('\n'))}`,
      ),
    noCommand: (agent, command, installable) =>
      md`${agent} tidak bisa dijalankan: ${code(command)} tidak ada di PATH Caraka. ` +
      (installable
        ? md`Jalankan ${code(`caraka agents install ${installable}`)} di komputer.`
        : 'Pasang dulu, atau tulis path lengkapnya di preset.'),
    oldNode: (agent, least) =>
      md`${agent} perlu Node ${least} atau yang lebih baru, dan tidak ada di PATH Caraka. Pasang di komputer, misalnya dengan ${code(`nvm install ${least}`)}, tambahkan foldernya di akhir PATH, lalu jalankan Caraka lagi.`,
    signIn: (agent, command) =>
      command
        ? md`${agent} belum login. Jalankan ${code(command)} di komputer, lalu coba lagi.`
        : md`${agent} belum login. Login dulu di komputer, lalu coba lagi.`,
    otherProtocol: (agent, version) =>
      md`${agent} memakai Agent Client Protocol versi ${version}, sedangkan Caraka memakai versi 1. Pasang versi agen yang sesuai.`,
    wrongMode: (agent, mode, detail) =>
      paragraphs(
        md`${agent} tidak mau masuk ke mode ${code(mode)}, jadi dihentikan. Periksa daftar mode di presetnya.`,
        quoted(detail),
      ),
    silent: (agent, seconds) =>
      md`${agent} tidak merespons selama ${seconds} detik, jadi dihentikan. Pastikan ia bisa dijalankan di komputer.`,
    exited: (agent, status, lastWords) => paragraphs(md`${agent} berhenti mendadak (${status}).`, quoted(lastWords)),
    ended: (agent) => md`${agent} dihentikan sebelum selesai.`,
    endlessLine: (agent) => md`${agent} mengirim pesan lebih dari 32 MB, jadi dihentikan.`,
    refused: (agent, detail) => md`${agent} melaporkan kesalahan: ${brief(detail)}`,
    declined: (agent) => md`${agent} menolak melanjutkan. Coba sampaikan tugasnya dengan cara lain.`,
    cutShort: (agent) => md`${agent} mencapai batasnya sendiri untuk satu giliran. Minta ia melanjutkan.`,
    tooLong: (minutes) =>
      md`Tugas mencapai batas ${minutes} menit (${code('limits.runMinutes')}). Minta agen melanjutkan jika masih perlu.`,
    tooMuch: (megabytes) =>
      `Agen menulis lebih dari ${megabytes} MB dalam satu giliran. Yang sudah masuk tetap disimpan.`,
    forced: 'Agen tidak berhenti saat diminta, jadi prosesnya diakhiri.',
    stopping: 'Runner agen Caraka dihentikan.',
    onlyAlways:
      'Sebuah permintaan ditolak karena agen hanya menawarkan izin permanen, yang tidak pernah diberikan Caraka.',
    noRoom: 'Disk penuh. Sebuah permintaan menunggu sampai ada ruang kosong.',
    notShown: 'Sebuah permintaan dari agen tidak bisa ditampilkan kepada Anda, jadi ditolak.',
    noAttachment: (name) => md`Lampiran ${code(name)} sudah tidak ada. Kirim ulang.`,
    notOpen: 'Agen sudah tidak menunggu itu lagi.',
    notSteered: 'Giliran yang sedang berjalan tidak bisa menerimanya.',
    unexpected: (detail) =>
      md`Terjadi kesalahan di Caraka: ${brief(detail)}. Lihat ${code('caraka ctl logs agent-runner')}.`,
    partlyHidden: 'Sebagian isinya tampak seperti rahasia dan disembunyikan di sini.',
    replacesFile: 'mengganti seluruh isi berkas yang sekarang',
  },
);
export type RunnerTexts = typeof runnerTexts.en;
