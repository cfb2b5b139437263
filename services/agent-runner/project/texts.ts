// The markdown messages about hooks, MCP servers and helper commands.
import { catalogue } from '../../../shared/base/catalogue.ts';
import { code, md } from '../../../shared/markdown/write.ts';

export const projectTexts = catalogue(
  {
    hook: (isBefore: boolean, tools: string) =>
      md`Hook, ${isBefore ? 'before' : 'after'} each use of ${tools ? code(tools) : 'a tool'}:`,
    messageHook: 'Hook, before each of your messages:',
    server: (name: string) => md`MCP server ${code(name)}:`,
    helper: (name: string) => md`Helper command ${code(name)}:`,
    coveredFiles: 'You are asked again if one of these files changes:',
    blocked: (tool: string, reason: string) => md`A hook blocked ${code(tool)}. ${reason}`,
    blockedMessage: (reason: string) => md`A hook blocked your message, so the agent did not get it. ${reason}`,
    complained: (tool: string, reason: string) => md`A hook found a problem after ${code(tool)} ran. ${reason}`,
    stopped: (reason: string) => md`A hook stopped this task. ${reason}`,
    /** The reason on a card. Plain text, not markdown. */
    asks: (reason: string) => `A hook says that this needs approval. ${reason}`.trim(),
    crashed: (command: string) => md`The hook ${code(command)} failed. Run it in a terminal to see why.`,
    timedOut: (command: string) =>
      md`The hook ${code(command)} took too long and was ended. To give it longer, raise its timeout in the agent's settings.`,
    changed:
      'A hook, an MCP server or one of their scripts has changed, so those hooks are off until you turn them on again with /hooks.',
  },
  {
    hook: (isBefore, tools) =>
      md`Hook, ${isBefore ? 'sebelum' : 'sesudah'} setiap pemakaian ${tools ? code(tools) : 'alat'}:`,
    messageHook: 'Hook, sebelum setiap pesan Anda:',
    server: (name) => md`Server MCP ${code(name)}:`,
    helper: (name) => md`Perintah pembantu ${code(name)}:`,
    coveredFiles: 'Anda ditanya lagi jika salah satu berkas ini berubah:',
    blocked: (tool, reason) => md`Sebuah hook memblokir ${code(tool)}. ${reason}`,
    blockedMessage: (reason) => md`Sebuah hook memblokir pesan Anda, jadi agen tidak menerimanya. ${reason}`,
    complained: (tool, reason) => md`Sebuah hook menemukan masalah setelah ${code(tool)} berjalan. ${reason}`,
    stopped: (reason) => md`Sebuah hook menghentikan tugas ini. ${reason}`,
    asks: (reason) => `Menurut sebuah hook, ini perlu persetujuan. ${reason}`.trim(),
    crashed: (command) => md`Hook ${code(command)} gagal. Jalankan di terminal untuk melihat sebabnya.`,
    timedOut: (command) =>
      md`Hook ${code(command)} terlalu lama, jadi dihentikan. Untuk memberinya waktu lebih, naikkan timeout-nya di pengaturan agen.`,
    changed:
      'Sebuah hook, server MCP, atau skripnya berubah, jadi hook itu mati sampai Anda menyalakannya lagi dengan /hooks.',
  },
);
