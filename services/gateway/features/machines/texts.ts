import { duration } from '../../../../shared/base/amounts.ts';
import { catalogue } from '../../../../shared/base/catalogue.ts';
import { code, md } from '../../../../shared/markdown/write.ts';

export const machineTexts = catalogue(
  {
    offers: (machine: string) => md`💻 New on **${machine}**:`,
    renamed: (machine: string, from: string, to: string) =>
      md`The name **${from}** is taken, so that workspace on **${machine}** is called **${to}**.`,
    renamedFromReserved: (machine: string, from: string, to: string) =>
      md`The name **${from}** belonged to a workspace elsewhere, so the one on **${machine}** is called **${to}**. To give it the old name with its sessions and schedules, list ${code(from)} under ${code(`machines.${machine}`)} in the gateway's config, and rename it back.`,
    noLongerOffers: (machine: string, slugs: string[]) => md`💻 No longer on **${machine}**: ${slugs.join(', ')}`,
    removed: (machine: string) => md`💻 **${machine}** was removed. Nothing more is sent to it or taken from it.`,
    wentOffline: (machine: string) =>
      md`💤 **${machine}** is offline. The task is not lost, and you will see the rest when it is back.`,
    isBack: (machine: string) => md`💻 **${machine}** is back.`,
    answersWhenBack: (machine: string) => md`🕓 **${machine}** is offline. This waits until it is back.`,
    online: (machine: string, slugs: string[]) => md`💻 **${machine}** is online: ${slugs.join(', ')}`,
    offline: (machine: string, slugs: string[], forMs?: number) =>
      md`💤 **${machine}** ${forMs ? `has been offline for ${duration(forMs, 'en')}` : 'is offline'}: ${slugs.join(', ')}`,
    stillWanted: (machine: string, ageMs: number) =>
      md`💻 **${machine}** is back. This task has waited for ${duration(ageMs, 'en')}. Do you still want it?`,
    runButton: 'Run it',
    dropButton: 'Drop it',
    confirmed: '▶️ Confirmed.',
    dropped: 'Dropped. Nothing was run.',
  },
  {
    offers: (machine) => md`💻 Baru di **${machine}**:`,
    renamed: (machine, from, to) =>
      md`Nama **${from}** sudah dipakai, jadi workspace itu di **${machine}** diberi nama **${to}**.`,
    renamedFromReserved: (machine, from, to) =>
      md`Nama **${from}** pernah dipakai workspace di tempat lain, jadi yang di **${machine}** diberi nama **${to}**. Untuk memberinya nama lama beserta sesi dan jadwalnya, cantumkan ${code(from)} di bawah ${code(`machines.${machine}`)} pada konfigurasi gateway, lalu ganti namanya kembali.`,
    noLongerOffers: (machine, slugs) => md`💻 Tidak lagi ada di **${machine}**: ${slugs.join(', ')}`,
    removed: (machine) =>
      md`💻 **${machine}** dikeluarkan. Tidak ada lagi yang dikirim kepadanya atau diterima darinya.`,
    wentOffline: (machine) =>
      md`💤 **${machine}** sedang offline. Tugasnya tidak hilang, dan kelanjutannya muncul begitu ia kembali.`,
    isBack: (machine) => md`💻 **${machine}** sudah kembali.`,
    answersWhenBack: (machine) => md`🕓 **${machine}** sedang offline. Ini menunggu sampai ia kembali.`,
    online: (machine, slugs) => md`💻 **${machine}** online: ${slugs.join(', ')}`,
    offline: (machine, slugs, forMs) =>
      md`💤 **${machine}** ${forMs ? `offline selama ${duration(forMs, 'id')}` : 'offline'}: ${slugs.join(', ')}`,
    stillWanted: (machine, ageMs) =>
      md`💻 **${machine}** sudah kembali. Tugas ini telah menunggu ${duration(ageMs, 'id')}. Masih ingin dijalankan?`,
    runButton: 'Jalankan',
    dropButton: 'Batalkan',
    confirmed: '▶️ Dikonfirmasi.',
    dropped: 'Dibatalkan. Tidak ada yang dijalankan.',
  },
);
