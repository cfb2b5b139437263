import { catalogue } from '../../../../shared/base/catalogue.ts';
import { chatCommand, code, md, paragraphs } from '../../../../shared/markdown/write.ts';

export const conversationTexts = catalogue(
  {
    undelivered: (why: string) => paragraphs('⚠️ A message could not be delivered here.', why),
    wouldEndBackgroundWork:
      'Nothing was done, because that would end the background jobs of this session. Stop them first.',
    notYourWorkspace:
      'This conversation is in a workspace that you do not have, so nothing was done. Write outside this thread, or ask an operator for access.',
    noWorkspaceHere:
      'None of your workspaces can be used in this chat, so nothing was done. Ask an operator for access.',
    notYourWork: "Only a member or an operator can stop or change other people's work.",
    viewerCannotRedirect:
      'A viewer cannot change the workspace or the session of a group. To ask about a workspace, start your question with `@` and its name.',
    seeLogs: 'Something went wrong inside Caraka. Try again. On the computer, `caraka ctl logs` has the details.',
    roomMoved: (from: string, to: string) =>
      md`The chat app gave this read-only group a new id. To use Caraka here again, replace ${code(from)} with ${code(to)} in \`config.yaml\`.`,
    wordsUnused: (name: string) =>
      md`The words after ${chatCommand(`/${name}`)} were not used, and did not reach the agent.`,
  },
  {
    undelivered: (why) => paragraphs('⚠️ Ada pesan yang tidak bisa dikirim ke sini.', why),
    wouldEndBackgroundWork:
      'Tidak dilakukan, karena itu akan mengakhiri proses latar sesi ini. Hentikan dulu prosesnya.',
    notYourWorkspace:
      'Percakapan ini ada di workspace yang bukan milik Anda, jadi tidak ada yang dilakukan. Tulis di luar utas ini, atau minta akses kepada operator.',
    noWorkspaceHere:
      'Tidak ada workspace Anda yang bisa dipakai di chat ini, jadi tidak ada yang dilakukan. Minta akses kepada operator.',
    notYourWork: 'Hanya member atau operator yang bisa menghentikan atau mengubah pekerjaan orang lain.',
    viewerCannotRedirect:
      'Viewer tidak bisa mengganti workspace atau sesi sebuah grup. Untuk bertanya tentang suatu workspace, awali pertanyaan dengan `@` dan namanya.',
    seeLogs: 'Terjadi kesalahan di dalam Caraka. Coba lagi. Rinciannya ada di `caraka ctl logs` di komputer.',
    roomMoved: (from, to) =>
      md`Aplikasi chat memberi grup hanya-baca ini id baru. Untuk memakai Caraka lagi di sini, ganti ${code(from)} dengan ${code(to)} di \`config.yaml\`.`,
    wordsUnused: (name) => md`Kata-kata setelah ${chatCommand(`/${name}`)} tidak dipakai, dan tidak sampai ke agen.`,
  },
);
