import { catalogue } from '../../../../shared/base/catalogue.ts';
import { code, md } from '../../../../shared/markdown/write.ts';

type Setting = 'model' | 'mode';

export const settingTexts = catalogue(
  {
    pickWorkspace: 'Pick one for new tasks, or begin a task with `@name`.',
    noSuchPreset: (id: string, known: string[]) =>
      md`There is no agent ${code(id)}. Choose one of these: ${known.join(', ')}.`,
    sameAgent: (id: string) => md`This session already uses ${id}.`,
    switched: (id: string) =>
      md`🔁 From the next task on, this session uses **${id}**, which does not know what was said so far.`,
    whichSetting: (setting: Setting) => `Which ${setting} should this session use?`,
    noSuchSetting: (setting: Setting, name: string) => md`${code(name)} matches no ${setting} here, or more than one.`,
    settingChanged: (setting: Setting, label: string) => md`✅ From the next task on, the ${setting} is **${label}**.`,
    noOptions: (setting: Setting) =>
      `The agent has offered no choice of ${setting}. If it has any, they show after its first task.`,
    agentCommands: "The agent's own commands. Send one like any task:",
    noAgentCommands: 'The agent has named no commands of its own. If it has any, they show after its first task.',
  },
  {
    pickWorkspace: 'Pilih satu untuk tugas baru, atau awali tugas dengan `@nama`.',
    noSuchPreset: (id, known) => md`Tidak ada agen ${code(id)}. Pilih salah satu dari: ${known.join(', ')}.`,
    sameAgent: (id) => md`Sesi ini sudah memakai ${id}.`,
    switched: (id) => md`🔁 Mulai tugas berikutnya, sesi ini memakai **${id}**, yang tidak tahu percakapan sejauh ini.`,
    whichSetting: (setting) => `Sesi ini memakai ${setting} yang mana?`,
    noSuchSetting: (setting, name) =>
      md`${code(name)} tidak cocok dengan ${setting} mana pun di sini, atau cocok dengan lebih dari satu.`,
    settingChanged: (setting, label) => md`✅ Mulai tugas berikutnya, ${setting} yang dipakai adalah **${label}**.`,
    noOptions: (setting) =>
      `Agen belum menawarkan pilihan ${setting}. Jika ada, pilihannya muncul setelah tugas pertama.`,
    agentCommands: 'Perintah milik agen. Kirim seperti tugas biasa:',
    noAgentCommands: 'Agen belum menyebut perintahnya. Jika ada, daftarnya muncul setelah tugas pertama.',
  },
);
