// Error messages for an agent on the CLI route, as markdown.
import { catalogue } from '../../../../shared/base/catalogue.ts';
import { code, md, paragraphs } from '../../../../shared/markdown/write.ts';
import { quoteOutput } from '../texts.ts';

export const cliTexts = catalogue(
  {
    unreadable: (agent: string, output: string) =>
      paragraphs(
        md`${agent} printed nothing that Caraka could read. Check ${code('cli.output')} and ${code('cli.read')} in its preset.`,
        quoteOutput(output),
      ),
  },
  {
    unreadable: (agent, output) =>
      paragraphs(
        md`Keluaran ${agent} tidak ada yang bisa dibaca Caraka. Periksa ${code('cli.output')} dan ${code('cli.read')} di presetnya.`,
        quoteOutput(output),
      ),
  },
);
