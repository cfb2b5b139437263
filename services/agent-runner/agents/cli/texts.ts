// Error messages for an agent on the CLI route, as markdown.
import { catalogue } from '../../../../shared/base/catalogue.ts';
import { code, md, paragraphs } from '../../../../shared/markdown/write.ts';
import { quoteOutput } from '../texts.ts';

export const cliTexts = catalogue(
  {
    unreadable: (agent: string, output: string) =>
      paragraphs(
        md`${agent} printed nothing that Caraka could read. Try again. If that keeps happening, check ${code('cli.output')} and ${code('cli.read')} in the agent's preset file on the computer.`,
        quoteOutput(output),
      ),
  },
  {
    unreadable: (agent, output) =>
      paragraphs(
        md`Keluaran ${agent} tidak ada yang bisa dibaca Caraka. Coba lagi. Jika terus terjadi, periksa ${code('cli.output')} dan ${code('cli.read')} di berkas preset agen itu di komputer.`,
        quoteOutput(output),
      ),
  },
);
