import { catalogue } from '../../../../shared/base/catalogue.ts';
import { code, md } from '../../../../shared/markdown/write.ts';

export const projectTexts = catalogue(
  {
    gone: (path: string) =>
      md`${code(path)} has moved, or is no longer in a folder that \`projectRoots\` lists, so it was not added. Send \`/ws add\` again.`,
    taken: (slug: string) => md`Another workspace is now called ${code(slug)}. Send \`/ws add\` again.`,
    noAgent: (agent: string) => md`No preset is called ${code(agent)}, so nothing was added. Send \`/ws add\` again.`,
    notSaved: (problem: string) => md`Nothing was added, because the config could not be changed: ${problem}`,
  },
  {
    gone: (path) =>
      md`${code(path)} sudah dipindahkan, atau tidak lagi berada di folder yang tercantum pada \`projectRoots\`, jadi tidak ditambahkan. Kirim \`/ws add\` lagi.`,
    taken: (slug) => md`Nama ${code(slug)} kini dipakai workspace lain. Kirim \`/ws add\` lagi.`,
    noAgent: (agent) =>
      md`Tidak ada preset bernama ${code(agent)}, jadi tidak ada yang ditambahkan. Kirim \`/ws add\` lagi.`,
    notSaved: (problem) => md`Tidak ada yang ditambahkan, karena config tidak bisa diubah: ${problem}`,
  },
);
