// The CLI route, and agents that may act without asking. All of it is markdown.
import { code, md, paragraphs } from '../markdown/write.ts';
import type { ConsentReason } from '../wire/runner.ts';
import { catalogue } from '../base/catalogue.ts';
import { quoted } from './runner.ts';

export const routeTexts = catalogue(
  {
    noRoute: (agent: string, route: string) =>
      md`${agent} has no ${code(route)} route. Remove ${code('driver')} from the workspace in the config, or add that route to its preset.`,
    fell: (agent: string, why: string) =>
      paragraphs(md`⚠️ ${agent} is on its command-line route, where it cannot show you cards.`, why),
    unreadable: (agent: string, output: string) =>
      paragraphs(
        md`${agent} printed nothing that Caraka could read. Check ${code('cli.output')} and ${code('cli.read')} in its preset.`,
        quoted(output),
      ),
    tripped: (agent: string, call: string) =>
      md`⚠️ ${agent} did this without approval, so it was ended: ${code(call)}. Nothing was undone; ${code('/diff')} shows what changed. From now on it needs your consent to run here.`,
    brokenSettings: (agent: string, file: string) =>
      md`${agent} was not started, because Caraka cannot read ${code(file)}, which may forbid it some things. Fix that file's syntax, then send the task again.`,
    denied: (call: string, file: string) =>
      md`🚫 ${code(call)} was refused, because a rule in ${code(file)} forbids it.`,
    /** Plain text. */
    restricted: (file: string) => `A rule in ${file} says that this needs approval.`,
    /** Plain text. */
    imports: (file: string, imported: string) => `${file} imports ${imported}`,
    importRejected: (agent: string, file: string, imported: string) =>
      md`${agent} was stopped: it would have sent ${code(imported)} to its model, because ${code(file)} imports it. Take that import out of the file, or allow it next time.`,
    why: ({ why, file = '' }: ConsentReason) =>
      ({
        cli: 'On its command-line route it has no way to ask.',
        unproven: 'Its preset does not say that it asks first.',
        settings: md`The settings in ${code(file)} can switch its asking off.`,
        tripped: 'It has acted in this workspace without approval before.',
      })[why],
    runButton: 'Run without approval',
    rejectButton: 'Reject',
  },
  {
    noRoute: (agent, route) =>
      md`${agent} tidak punya jalur ${code(route)}. Hapus ${code('driver')} dari workspace di konfigurasi, atau tambahkan jalur itu ke presetnya.`,
    fell: (agent, why) =>
      paragraphs(md`⚠️ ${agent} memakai jalur baris perintah, sehingga tidak bisa menampilkan kartu.`, why),
    unreadable: (agent, output) =>
      paragraphs(
        md`Keluaran ${agent} tidak ada yang bisa dibaca Caraka. Periksa ${code('cli.output')} dan ${code('cli.read')} di presetnya.`,
        quoted(output),
      ),
    tripped: (agent, call) =>
      md`⚠️ ${agent} melakukan ini tanpa izin, jadi dihentikan: ${code(call)}. Tidak ada yang dibatalkan; lihat dengan ${code('/diff')}. Mulai sekarang ia perlu persetujuan Anda untuk berjalan di sini.`,
    brokenSettings: (agent, file) =>
      md`${agent} tidak dijalankan, karena Caraka tidak bisa membaca ${code(file)}, yang mungkin berisi larangan untuknya. Perbaiki sintaks berkas itu, lalu kirim lagi tugasnya.`,
    denied: (call, file) => md`🚫 ${code(call)} ditolak, karena dilarang oleh aturan di ${code(file)}.`,
    restricted: (file) => `Menurut aturan di ${file}, ini perlu persetujuan.`,
    imports: (file, imported) => `${file} mengimpor ${imported}`,
    importRejected: (agent, file, imported) =>
      md`${agent} dihentikan: ia akan mengirim ${code(imported)} ke modelnya, karena ${code(file)} mengimpornya. Hapus impor itu dari berkasnya, atau izinkan lain kali.`,
    why: ({ why, file = '' }) =>
      ({
        cli: 'Di jalur baris perintah ia tidak bisa meminta izin.',
        unproven: 'Presetnya tidak menyatakan bahwa ia meminta izin dulu.',
        settings: md`Pengaturan di ${code(file)} bisa membuatnya tidak meminta izin.`,
        tripped: 'Ia pernah bertindak di workspace ini tanpa izin.',
      })[why],
    runButton: 'Jalankan tanpa persetujuan',
    rejectButton: 'Tolak',
  },
);
