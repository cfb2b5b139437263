import { catalogue } from '../base/catalogue.ts';

/** These texts are printed in a terminal, so they are plain text, not markdown. */
export const installTexts = catalogue(
  {
    noPackage: (agent: string, command: string) =>
      `Caraka cannot install ${agent}. Install it yourself, so that "${command}" is on PATH.`,
    installFailed: (pinned: string, cause: string) =>
      `Could not install ${pinned}. Check that npm works and can reach its registry, then try again.\n${cause}`,
    oldAdapter: (agent: string, command: string) =>
      `The adapter of ${agent} is older than the one that this Caraka was tested with. Run: ${command}`,
  },
  {
    noPackage: (agent, command) => `Caraka tidak bisa memasang ${agent}. Pasang sendiri agar "${command}" ada di PATH.`,
    installFailed: (pinned, cause) =>
      `Gagal memasang ${pinned}. Pastikan npm berjalan dan bisa menjangkau registry-nya, lalu coba lagi.\n${cause}`,
    oldAdapter: (agent, command) =>
      `Adapter ${agent} lebih lama daripada yang diuji bersama Caraka ini. Jalankan: ${command}`,
  },
);
