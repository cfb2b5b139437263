// Why an agent did not start or did not finish, on either route. Markdown unless noted.
import { catalogue } from '../../../shared/base/catalogue.ts';
import { code, fence, md, paragraphs, shorten } from '../../../shared/markdown/write.ts';

/** The last lines of a program's output, as a code block. */
export const quoteOutput = (output: string) =>
  output && fence(output.split('\n').slice(-12).join('\n').slice(-1000).trim());

export const agentTexts = catalogue(
  {
    noPreset: (id: string, known: string[], problems: string[]) =>
      paragraphs(
        md`There is no agent ${code(id)}. Choose one of these: ${known.join(', ')}.`,
        problems.length > 0 && `These files describe agents, but did not load:\n${quoteOutput(problems.join('\n'))}`,
      ),
    noRoute: (agent: string, route: string) =>
      md`${agent} cannot run with ${code(`driver: ${route}`)}. Remove that line from the workspace in ${code('config.yaml')}, or pick another agent with /switch.`,
    noCommand: (agent: string, command: string, installable: string | undefined) =>
      md`${agent} cannot start: ${code(command)} is not on Caraka's PATH. ` +
      (installable
        ? md`Run ${code(`caraka agents install ${installable}`)} on the computer.`
        : 'Install it on the computer, or pick another agent with /switch.'),
    oldNode: (agent: string, least: number) =>
      md`${agent} needs Node ${least} or newer, and there is none on Caraka's PATH. Install one on the computer, as with ${code(`nvm install ${least}`)}, add its folder to the end of PATH, and start Caraka again.`,
    exited: (agent: string, status: string, stderrTail: string) =>
      paragraphs(md`${agent} exited unexpectedly (${status}).`, quoteOutput(stderrTail)),
    ended: (agent: string) => md`${agent} was ended before it finished.`,
    endlessLine: (agent: string) => md`${agent} sent a message of more than 32 MB, so it was ended.`,
    refused: (agent: string, detail: string) => md`${agent} reported an error: ${shorten(detail, 500)}`,
    stopping: 'Caraka was stopped or restarted on the computer. Part of the work may have been done.',
    /** Says why Caraka asks to approve the read of an imported file. Plain text, not markdown. */
    imports: (file: string, imported: string) => `${file} imports ${imported}`,
    importRejected: (agent: string, file: string, imported: string) =>
      md`${agent} was stopped: it would have sent ${code(imported)} to its model, because ${code(file)} imports it. Take that import out of the file, or allow it next time.`,
  },
  {
    noPreset: (id, known, problems) =>
      paragraphs(
        md`Tidak ada agen ${code(id)}. Pilih salah satu dari: ${known.join(', ')}.`,
        problems.length > 0 && `Berkas pengaturan agen ini gagal dimuat:\n${quoteOutput(problems.join('\n'))}`,
      ),
    noRoute: (agent, route) =>
      md`${agent} tidak bisa berjalan dengan ${code(`driver: ${route}`)}. Hapus baris itu dari workspace di ${code('config.yaml')}, atau pilih agen lain dengan /switch.`,
    noCommand: (agent, command, installable) =>
      md`${agent} tidak bisa dijalankan: ${code(command)} tidak ada di PATH Caraka. ` +
      (installable
        ? md`Jalankan ${code(`caraka agents install ${installable}`)} di komputer.`
        : 'Pasang di komputer, atau pilih agen lain dengan /switch.'),
    oldNode: (agent, least) =>
      md`${agent} perlu Node ${least} atau yang lebih baru, dan tidak ada di PATH Caraka. Pasang di komputer, misalnya dengan ${code(`nvm install ${least}`)}, tambahkan foldernya di akhir PATH, lalu jalankan Caraka lagi.`,
    exited: (agent, status, stderrTail) =>
      paragraphs(md`${agent} berhenti mendadak (${status}).`, quoteOutput(stderrTail)),
    ended: (agent) => md`${agent} dihentikan sebelum selesai.`,
    endlessLine: (agent) => md`${agent} mengirim pesan lebih dari 32 MB, jadi dihentikan.`,
    refused: (agent, detail) => md`${agent} melaporkan kesalahan: ${shorten(detail, 500)}`,
    stopping: 'Caraka dihentikan atau dimulai ulang di komputer. Sebagian pekerjaan mungkin sudah dilakukan.',
    imports: (file, imported) => `${file} mengimpor ${imported}`,
    importRejected: (agent, file, imported) =>
      md`${agent} dihentikan: ia akan mengirim ${code(imported)} ke modelnya, karena ${code(file)} mengimpornya. Hapus impor itu dari berkasnya, atau izinkan lain kali.`,
  },
);
