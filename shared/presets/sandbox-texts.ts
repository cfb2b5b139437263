// Markdown messages that say why an agent's sandbox does not work, and how to fix it.
import { catalogue } from '../base/catalogue.ts';
import { code, md } from '../markdown/write.ts';

export const sandboxTexts = catalogue(
  {
    noSandbox: (agent: string) =>
      md`${agent} has no sandbox that Caraka can rely on. ${code('docs/sandbox.md')} says which agents have one.`,
    cliDriver: (agent: string) =>
      md`${agent} has no sandbox in its command-line mode. Remove ${code('driver: cli')} from the workspace in the config.`,
    cliFallback: (agent: string) =>
      md`${agent} fell back to its command-line mode, which has no sandbox. Run ${code('caraka doctor')} on the computer to see why.`,
    oldAdapter: (agent: string, id: string) =>
      md`The adapter of ${agent} is too old for the sandbox. Run ${code(`caraka agents install ${id}`)} on the computer, then restart Caraka.`,
    otherSystem: (agent: string) => md`The sandbox of ${agent} does not run on this operating system.`,
    wholeHome:
      'The workspace holds your whole home folder, which the sandbox is meant to protect. Use the folder of one project as the workspace.',
    rootUncontained: md`As root, the sandbox holds only inside Caraka's containment. Remove ${code('containment: false')} from the config, or run Caraka as another user.`,
    missing: (programs: string[], command: string | undefined) =>
      md`The sandbox needs ${programs.join(' and ')}, which Caraka cannot find. ` +
      (command ? md`Run ${code(command)} on the computer.` : 'Install what is missing on the computer.'),
    blocked: (detail: string) =>
      md`The computer does not let bubblewrap make a sandbox: ${code(detail)}. ${code('docs/containment.md')} has the usual causes. Fix it, then restart Caraka.`,
  },
  {
    noSandbox: (agent) =>
      md`${agent} tidak punya sandbox yang bisa diandalkan Caraka. Agen yang punya tercantum di ${code('docs/sandbox.md')}.`,
    cliDriver: (agent) =>
      md`${agent} tidak punya sandbox dalam mode baris perintah. Hapus ${code('driver: cli')} dari workspace di konfigurasi.`,
    cliFallback: (agent) =>
      md`${agent} beralih ke mode baris perintah, yang tidak punya sandbox. Jalankan ${code('caraka doctor')} di komputer untuk melihat sebabnya.`,
    oldAdapter: (agent, id) =>
      md`Adapter ${agent} terlalu lama untuk sandbox. Jalankan ${code(`caraka agents install ${id}`)} di komputer, lalu jalankan ulang Caraka.`,
    otherSystem: (agent) => md`Sandbox ${agent} tidak berjalan di sistem operasi ini.`,
    wholeHome:
      'Workspace ini mencakup seluruh folder home Anda, padahal itu yang dilindungi sandbox. Pakai folder satu proyek sebagai workspace.',
    rootUncontained: md`Sebagai root, sandbox hanya aman di dalam isolasi Caraka. Hapus ${code('containment: false')} dari konfigurasi, atau jalankan Caraka sebagai pengguna lain.`,
    missing: (programs, command) =>
      md`Sandbox memerlukan ${programs.join(' dan ')}, yang tidak ditemukan Caraka. ` +
      (command ? md`Jalankan ${code(command)} di komputer.` : 'Pasang yang belum ada di komputer.'),
    blocked: (detail) =>
      md`Komputer tidak mengizinkan bubblewrap membuat sandbox: ${code(detail)}. Penyebab umumnya ada di ${code('docs/containment.md')}. Perbaiki, lalu jalankan ulang Caraka.`,
  },
);
