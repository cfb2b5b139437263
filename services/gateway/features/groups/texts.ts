import { catalogue } from '../../../../shared/base/catalogue.ts';
import { code, md, paragraphs } from '../../../../shared/markdown/write.ts';

export const groupTexts = catalogue(
  {
    serveRoom: (title: string, id: string, who?: string) =>
      paragraphs(
        md`**Serve the group ${title}?**`,
        who && md`${who} wrote to Caraka there (${code(id)}).`,
        'Every member will see cards, paths and output. Only the people in your config can send tasks, and a card works only for its own person.',
      ),
    roomWorkspaces: (slugs: string[]) =>
      slugs.length ? md`It may use: **${slugs.join(', ')}**.` : 'Tick the workspaces that it may use.',
    pickFirst: '⚠️ Tick at least one workspace first.',
    moreButton: 'More workspaces',
    serveButton: 'Serve it',
    ignoreButton: 'Not now',
    roomServed: (title: string, slugs: string[]) =>
      md`✅ The group ${title} is now served, in **${slugs.join(', ')}**.`,
    roomDeclined: (title: string) => md`The group ${title} is not served.`,
    roomGreeting: (slugs: string[]) =>
      md`Caraka now serves this group, in **${slugs.join(', ')}**. Send your task again.`,
    whichRoom: 'Which group should Caraka stop serving? Its tasks are stopped.',
    whichRoomOrWorkspaces:
      'Change the workspaces of a group, or stop serving it? Tasks that it may no longer run are stopped.',
    leaveButton: (title: string) => `Stop serving ${title}`,
    workspacesButton: (title: string) => `Workspaces of ${title}`,
    pickInOwnChat: (title: string) =>
      md`The workspaces of ${title} are picked on a card in the operator's direct chat.`,
    roomRebound: (slugs: string[]) => md`From now on this group may use: **${slugs.join(', ')}**.`,
    roomUnchanged: (title: string) => md`Nothing has changed for the group ${title}.`,
    roomHasNoWorkspace:
      'This group has no workspace yet, so nothing was done. The operator has a card to pick some, in their direct chat with Caraka.',
    noRooms:
      'No group was added from this chat. To stop serving one that `allowChats` lists, take it out of `config.yaml`.',
    roomFarewell: 'Caraka no longer serves this group.',
  },
  {
    serveRoom: (title, id, who) =>
      paragraphs(
        md`**Layani grup ${title}?**`,
        who && md`${who} menulis kepada Caraka di sana (${code(id)}).`,
        'Semua anggota akan melihat kartu, path, dan keluaran. Hanya orang di konfigurasi Anda yang bisa mengirim tugas, dan sebuah kartu hanya berlaku bagi orang yang dituju.',
      ),
    roomWorkspaces: (slugs) =>
      slugs.length ? md`Grup ini boleh memakai: **${slugs.join(', ')}**.` : 'Centang workspace yang boleh dipakainya.',
    pickFirst: '⚠️ Centang setidaknya satu workspace dulu.',
    moreButton: 'Workspace lainnya',
    serveButton: 'Layani',
    ignoreButton: 'Jangan dulu',
    roomServed: (title, slugs) => md`✅ Grup ${title} kini dilayani, di **${slugs.join(', ')}**.`,
    roomDeclined: (title) => md`Grup ${title} tidak dilayani.`,
    roomGreeting: (slugs) => md`Caraka kini melayani grup ini, di **${slugs.join(', ')}**. Kirim lagi tugas Anda.`,
    whichRoom: 'Grup mana yang tidak perlu dilayani lagi? Tugas-tugasnya akan dihentikan.',
    whichRoomOrWorkspaces:
      'Ubah workspace sebuah grup, atau berhenti melayaninya? Tugas yang tidak lagi diizinkan akan dihentikan.',
    leaveButton: (title) => `Berhenti melayani ${title}`,
    workspacesButton: (title) => `Workspace ${title}`,
    pickInOwnChat: (title) => md`Workspace untuk ${title} dipilih lewat kartu di chat pribadi operator.`,
    roomRebound: (slugs) => md`Mulai sekarang grup ini boleh memakai: **${slugs.join(', ')}**.`,
    roomUnchanged: (title) => md`Tidak ada yang berubah untuk grup ${title}.`,
    roomHasNoWorkspace:
      'Grup ini belum punya workspace, jadi tidak ada yang dikerjakan. Operator mendapat kartu untuk memilihnya, di chat pribadinya dengan Caraka.',
    noRooms:
      'Belum ada grup yang ditambahkan dari chat ini. Untuk berhenti melayani grup di `allowChats`, hapus dari `config.yaml`.',
    roomFarewell: 'Caraka tidak lagi melayani grup ini.',
  },
);
