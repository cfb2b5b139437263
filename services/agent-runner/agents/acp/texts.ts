// Error messages for an agent on the ACP route, as markdown.
import { catalogue } from '../../../../shared/base/catalogue.ts';
import { code, md, paragraphs, raw } from '../../../../shared/markdown/write.ts';
import { quoteOutput } from '../texts.ts';

export const acpTexts = catalogue(
  {
    otherProtocol: (agent: string, version: number) =>
      md`${agent} speaks version ${version} of the Agent Client Protocol, and Caraka speaks version 1. Install a version of it that does too.`,
    wrongMode: (agent: string, mode: string, detail: string) =>
      paragraphs(
        md`${agent} would not go into its ${code(mode)} mode, so it was ended. Check the modes in its preset.`,
        quoteOutput(detail),
      ),
    silent: (agent: string, seconds: number) =>
      md`${agent} did not respond for ${seconds} seconds, so it was ended. Check that it starts on the computer.`,
    declined: (agent: string) => md`${agent} declined to go on. Try putting the task another way.`,
    cutShort: (agent: string) => md`${agent} reached its own limit for one turn. Tell it to continue.`,
    nearLimit: (agent: string, used?: number, resetTime?: string) =>
      md`⚠️ ${agent} is near its usage limit${raw(used ? ` (${Math.round(used * 100)}% used)` : '')}.${raw(resetTime ? ` It resets at ${resetTime}.` : '')}`,
    onlyAlways: 'A request was refused because the agent offered only a standing permission, which Caraka never gives.',
  },
  {
    otherProtocol: (agent, version) =>
      md`${agent} memakai Agent Client Protocol versi ${version}, sedangkan Caraka memakai versi 1. Pasang versi agen yang sesuai.`,
    wrongMode: (agent, mode, detail) =>
      paragraphs(
        md`${agent} tidak mau masuk ke mode ${code(mode)}, jadi dihentikan. Periksa daftar mode di presetnya.`,
        quoteOutput(detail),
      ),
    silent: (agent, seconds) =>
      md`${agent} tidak merespons selama ${seconds} detik, jadi dihentikan. Pastikan ia bisa dijalankan di komputer.`,
    declined: (agent) => md`${agent} menolak melanjutkan. Coba sampaikan tugasnya dengan cara lain.`,
    cutShort: (agent) => md`${agent} mencapai batasnya sendiri untuk satu giliran. Minta ia melanjutkan.`,
    nearLimit: (agent, used, resetTime) =>
      md`⚠️ ${agent} mendekati batas pemakaiannya${raw(used ? ` (${Math.round(used * 100)}% terpakai)` : '')}.${raw(resetTime ? ` Batasnya pulih pada ${resetTime}.` : '')}`,
    onlyAlways:
      'Sebuah permintaan ditolak karena agen hanya menawarkan izin permanen, yang tidak pernah diberikan Caraka.',
  },
);
export type AcpTexts = typeof acpTexts.en;
