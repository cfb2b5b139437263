// Error messages for an agent on the ACP route, as markdown.
import { catalogue } from '../../../../shared/base/catalogue.ts';
import { code, md, paragraphs, raw } from '../../../../shared/markdown/write.ts';
import { quoteOutput } from '../texts.ts';

export const acpTexts = catalogue(
  {
    otherProtocol: (agent: string, version: number) =>
      md`${agent} cannot talk to Caraka: it speaks version ${version} of the Agent Client Protocol, and Caraka speaks version 1. Install a matching release on the computer, or pick another agent with /switch.`,
    wrongMode: (agent: string, mode: string, detail: string) =>
      paragraphs(
        md`${agent} would not go into its ${code(mode)} mode, so it was ended. Pick another agent with /switch, or check ${code('modes')} in the agent's preset file on the computer.`,
        quoteOutput(detail),
      ),
    silent: (agent: string, seconds: number) =>
      md`${agent} did not respond for ${seconds} seconds, so it was ended. Check that it starts on the computer.`,
    declined: (agent: string) => md`${agent} declined to go on. Try putting the task another way.`,
    cutShort: (agent: string) => md`${agent} reached its own limit for one answer. Tell it to continue.`,
    nearLimit: (agent: string, used?: number, resetTime?: string) =>
      md`⚠️ ${agent} is near its usage limit${raw(used ? ` (${Math.round(used * 100)}% used)` : '')}.${raw(resetTime ? ` It resets at ${resetTime}.` : '')}`,
    onlyAlways:
      'A request was refused, because the agent could only be told to allow it forever, not just once. Ask it to do that step another way.',
  },
  {
    otherProtocol: (agent, version) =>
      md`${agent} tidak bisa berbicara dengan Caraka: ia memakai Agent Client Protocol versi ${version}, sedangkan Caraka versi 1. Pasang rilis yang sesuai di komputer, atau pilih agen lain dengan /switch.`,
    wrongMode: (agent, mode, detail) =>
      paragraphs(
        md`${agent} tidak mau masuk ke mode ${code(mode)}, jadi dihentikan. Pilih agen lain dengan /switch, atau periksa ${code('modes')} di berkas preset agen itu di komputer.`,
        quoteOutput(detail),
      ),
    silent: (agent, seconds) =>
      md`${agent} tidak merespons selama ${seconds} detik, jadi dihentikan. Pastikan ia bisa dijalankan di komputer.`,
    declined: (agent) => md`${agent} menolak melanjutkan. Coba sampaikan tugasnya dengan cara lain.`,
    cutShort: (agent) => md`${agent} mencapai batasnya sendiri untuk satu jawaban. Minta ia melanjutkan.`,
    nearLimit: (agent, used, resetTime) =>
      md`⚠️ ${agent} mendekati batas pemakaiannya${raw(used ? ` (${Math.round(used * 100)}% terpakai)` : '')}.${raw(resetTime ? ` Batasnya pulih pada ${resetTime}.` : '')}`,
    onlyAlways:
      'Sebuah permintaan ditolak, karena agen hanya bisa diizinkan selamanya, bukan sekali saja. Minta ia melakukannya dengan cara lain.',
  },
);
export type AcpTexts = typeof acpTexts.en;
