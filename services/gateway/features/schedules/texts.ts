import { plural } from '../../../../shared/base/amounts.ts';
import { catalogue } from '../../../../shared/base/catalogue.ts';
import { chatCommand, code, lines, md } from '../../../../shared/markdown/write.ts';

const exampleBullets = (...upcomingTimes: string[]) => upcomingTimes.map((time) => `- \`${time}\``);

export const scheduleTexts = catalogue(
  {
    howTo: lines(
      'Send `/cron add <when> <task>`, `/cron list` or `/cron remove <number>`. Write the time like one of these:',
      ...exampleBullets('daily 09:00', 'weekdays 9:30', 'mon,thu 5pm', 'every 2h', '0 9 1 * *'),
    ),
    unreadable:
      'Nothing was scheduled: that does not begin with a time that Caraka can read. If your app dropped the asterisks of a cron expression, say the time in words.',
    never: (whenText: string) =>
      md`Nothing was scheduled: ${code(whenText)} never comes. Check its hours, minutes and days.`,
    noTask: (whenText: string) =>
      md`Put the task after the time, as in ${chatCommand(`/cron add ${whenText} run the tests`)}.`,
    tooLong: (most: number) =>
      `Nothing was scheduled: the task may have at most ${most} characters. Put the rest in a file, and name that.`,
    tooMany: (most: number) => `There are ${most} schedules already. Remove one with \`/cron remove <number>\`.`,
    offer: (workspace: string, whenText: string) => md`⏰ **Schedule this task in ${workspace}?** ${code(whenText)}`,
    nextTimes: (zone: string) => md`The next three times (${zone}):`,
    addButton: 'Schedule',
    cancelButton: 'Cancel',
    notAdded: 'Nothing was scheduled.',
    added: (id: number, whenText: string, task: string) =>
      lines(md`⏰ **Schedule ${id}** · ${whenText}`, md`${task}`, `\`/cron remove ${id}\` ends it.`),
    due: (id: number, whenText: string) => md`⏰ Schedule ${id} is due (${whenText}).`,
    capReached: (limit: number) =>
      `⏸ Schedules have reached their daily limit of ${plural(limit, 'run')}, so they are skipped until midnight. \`limits.dailyScheduledRuns\` in the config sets it.`,
    none: 'There are no schedules here.',
    next: (time: string) => md`Next: ${time}`,
    paused: '⏸ Does not run, because its chat or workspace was removed from Caraka.',
    listEnd: (zone: string) => md`Times are in ${zone}. \`/cron remove <number>\` ends one.`,
    noSuchSchedule: 'Give the number of a schedule from `/cron list`, as in `/cron remove 2`.',
    removed: (id: number) => `🗑 Schedule ${id} is removed.`,
  },
  {
    howTo: lines(
      'Kirim `/cron add <waktu> <tugas>`, `/cron list`, atau `/cron remove <nomor>`. Contoh waktu:',
      ...exampleBullets('setiap hari 09.00', 'hari kerja 9.30', 'senin,kamis jam 5 sore', 'tiap 2 jam', '0 9 1 * *'),
    ),
    unreadable:
      'Tidak ada yang dijadwalkan: awalnya bukan waktu yang bisa dibaca Caraka. Jika aplikasi Anda membuang tanda bintang pada ekspresi cron, tulis waktunya dengan kata-kata.',
    never: (whenText) =>
      md`Tidak ada yang dijadwalkan: ${code(whenText)} tidak pernah tiba. Periksa jam, menit, dan harinya.`,
    noTask: (whenText) =>
      md`Tulis tugasnya setelah waktu, misalnya ${chatCommand(`/cron add ${whenText} jalankan tes`)}.`,
    tooLong: (most) =>
      `Tidak ada yang dijadwalkan: tugas paling banyak ${most} karakter. Taruh sisanya di berkas, lalu sebut berkas itu.`,
    tooMany: (most) => `Sudah ada ${most} jadwal. Hapus salah satu dengan \`/cron remove <nomor>\`.`,
    offer: (workspace, whenText) => md`⏰ **Jadwalkan tugas ini di ${workspace}?** ${code(whenText)}`,
    nextTimes: (zone) => md`Tiga waktu berikutnya (${zone}):`,
    addButton: 'Jadwalkan',
    cancelButton: 'Batal',
    notAdded: 'Tidak ada yang dijadwalkan.',
    added: (id, whenText, task) =>
      lines(md`⏰ **Jadwal ${id}** · ${whenText}`, md`${task}`, `Hentikan dengan \`/cron remove ${id}\`.`),
    due: (id, whenText) => md`⏰ Waktunya jadwal ${id} (${whenText}).`,
    capReached: (limit) =>
      `⏸ Jadwal sudah mencapai batas harian ${limit} kali jalan, jadi dilewati sampai tengah malam. Batasnya diatur lewat \`limits.dailyScheduledRuns\` di config.`,
    none: 'Belum ada jadwal di sini.',
    next: (time) => md`Berikutnya: ${time}`,
    paused: '⏸ Tidak berjalan, karena chat atau workspace-nya sudah dihapus dari Caraka.',
    listEnd: (zone) => md`Waktu dalam ${zone}. Hapus dengan \`/cron remove <nomor>\`.`,
    noSuchSchedule: 'Sebutkan nomor jadwal dari `/cron list`, misalnya `/cron remove 2`.',
    removed: (id) => `🗑 Jadwal ${id} sudah dihapus.`,
  },
);
