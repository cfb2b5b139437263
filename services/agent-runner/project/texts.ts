// The markdown messages about hooks, MCP servers and helper commands.
import { catalogue } from '../../../shared/base/catalogue.ts';
import { code, md } from '../../../shared/markdown/write.ts';

export const projectTexts = catalogue(
  {
    hook: (isBefore: boolean, tools: string) =>
      md`Hook, ${isBefore ? 'before' : 'after'} each use of ${tools ? code(tools) : 'a tool'}:`,
    server: (name: string) => md`MCP server ${code(name)}:`,
    helper: (name: string) => md`Helper command ${code(name)}:`,
    coveredFiles: 'You are asked again if one of these files changes:',
    blocked: (tool: string, reason: string) => md`A hook blocked ${code(tool)}. ${reason}`,
    changed:
      'A hook, an MCP server or one of their scripts has changed, so those hooks are off until you turn them on again with /hooks.',
  },
  {
    hook: (isBefore, tools) =>
      md`Hook, ${isBefore ? 'sebelum' : 'sesudah'} setiap pemakaian ${tools ? code(tools) : 'alat'}:`,
    server: (name) => md`Server MCP ${code(name)}:`,
    helper: (name) => md`Perintah pembantu ${code(name)}:`,
    coveredFiles: 'Anda ditanya lagi jika salah satu berkas ini berubah:',
    blocked: (tool, reason) => md`Sebuah hook memblokir ${code(tool)}. ${reason}`,
    changed:
      'Sebuah hook, server MCP, atau skripnya berubah, jadi hook itu mati sampai Anda menyalakannya lagi dengan /hooks.',
  },
);
