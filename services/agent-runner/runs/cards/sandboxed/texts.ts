// The warnings on an approval card for a request that reaches outside the agent's sandbox.
import { catalogue } from '../../../../../shared/base/catalogue.ts';
import { code, md } from '../../../../../shared/markdown/write.ts';
import { nameList } from '../../../base/name-list.ts';

export const boundaryTexts = catalogue(
  {
    leaves: 'This runs outside the sandbox, with your files, your logins and the network.',
    runsHooks: (hooks: string[]) => md`Git hooks that run with it: ${nameList(hooks)}.`,
    runsEditedFiles: (files: string[]) =>
      md`It runs recently changed code, which the agent may have written: ${nameList(files)}.`,
    runsWorkspaceCode: 'It runs code from the workspace, which the agent can change.',
    mayRunAnything: 'Caraka could not tell which hooks and scripts it runs.',
    commandStillRuns: 'A command may still be running in the sandbox. It could change what this one runs.',
    unconfinedTool: 'The sandbox does not confine this tool.',
    unchecked: 'Caraka could not check whether this stays inside the sandbox.',
    newHost: (host: string) =>
      md`A command wants to connect to ${code(host)}. If you allow it, commands can send data there, such as your code.`,
    lookAlikeHost: 'The name has special letters and may imitate another. It is shown here as the network spells it.',
    localHost: 'That is this machine or its local network, where services often need no password.',
    metadataHost: (host: string) =>
      md`A command wants to connect to ${code(host)}, which hands out this machine's cloud credentials.`,
    invalidHost: 'A command wants to connect to something that is not a valid host name. It may be a trick.',
    repository: (name: string) => md`It deletes or overwrites ${code(name)}, where git keeps the project's history.`,
    ignoredFile: (name: string) =>
      md`It deletes, moves or overwrites ${code(name)}. Git ignores that file, so /undo cannot bring it back.`,
    uncheckedRemoval: 'It may delete files that /undo cannot bring back. There is too much to check.',
    obeyedFiles: (names: string[]) =>
      md`It changes ${nameList(names)}, which git, an agent or another tool obeys outside the sandbox.`,
  },
  {
    leaves: 'Perintah ini berjalan di luar sandbox, dengan akses ke berkas, login, dan jaringan Anda.',
    runsHooks: (hooks) => md`Hook git yang ikut berjalan: ${nameList(hooks)}.`,
    runsEditedFiles: (files) =>
      md`Perintah ini menjalankan kode yang baru berubah, mungkin oleh agen: ${nameList(files)}.`,
    runsWorkspaceCode: 'Perintah ini menjalankan kode dari workspace, yang bisa diubah agen.',
    mayRunAnything: 'Caraka tidak bisa memastikan hook dan skrip apa yang dijalankannya.',
    commandStillRuns:
      'Sebuah perintah mungkin masih berjalan di sandbox. Ia bisa mengubah apa yang dijalankan perintah ini.',
    unconfinedTool: 'Sandbox tidak membatasi alat ini.',
    unchecked: 'Caraka tidak bisa memastikan apakah ini tetap di dalam sandbox.',
    newHost: (host) =>
      md`Sebuah perintah ingin terhubung ke ${code(host)}. Jika diizinkan, perintah bisa mengirim data ke sana, misalnya kode Anda.`,
    lookAlikeHost:
      'Nama ini memakai huruf khusus dan mungkin meniru nama lain. Yang tampil adalah ejaannya di jaringan.',
    localHost: 'Itu mesin ini atau jaringan lokalnya, yang layanannya sering tanpa kata sandi.',
    metadataHost: (host) =>
      md`Sebuah perintah ingin terhubung ke ${code(host)}, yang membagikan kredensial cloud mesin ini.`,
    invalidHost: 'Sebuah perintah ingin terhubung ke sesuatu yang bukan nama host yang sah. Ini mungkin tipuan.',
    repository: (name) => md`Permintaan ini menghapus atau menimpa ${code(name)}, tempat git menyimpan riwayat proyek.`,
    ignoredFile: (name) =>
      md`Permintaan ini menghapus, memindahkan, atau menimpa ${code(name)}. Git mengabaikan berkas itu, jadi /undo tidak bisa mengembalikannya.`,
    uncheckedRemoval:
      'Permintaan ini mungkin menghapus berkas yang tidak bisa dikembalikan /undo. Cakupannya terlalu besar untuk diperiksa.',
    obeyedFiles: (names) =>
      md`Permintaan ini mengubah ${nameList(names)}, yang dipatuhi git, agen, atau alat lain di luar sandbox.`,
  },
);
export type BoundaryTexts = typeof boundaryTexts.en;
