// The markdown message for an unexpected failure.
import { catalogue } from '../../../shared/base/catalogue.ts';
import { code, md, shorten } from '../../../shared/markdown/write.ts';

export const problemTexts = catalogue(
  {
    unexpected: (detail: string) =>
      md`Something went wrong in Caraka: ${shorten(detail, 500)}. Try again. On the computer, ${code('caraka ctl logs agent-runner')} has the details.`,
  },
  {
    unexpected: (detail) =>
      md`Terjadi kesalahan di Caraka: ${shorten(detail, 500)}. Coba lagi. Rinciannya ada di ${code('caraka ctl logs agent-runner')} di komputer.`,
  },
);
