// The markdown message for an unexpected failure.
import { catalogue } from '../../../shared/base/catalogue.ts';
import { code, md, shorten } from '../../../shared/markdown/write.ts';

export const problemTexts = catalogue(
  {
    unexpected: (detail: string) =>
      md`Something went wrong in Caraka: ${shorten(detail, 500)}. See ${code('caraka ctl logs agent-runner')}.`,
  },
  {
    unexpected: (detail) =>
      md`Terjadi kesalahan di Caraka: ${shorten(detail, 500)}. Lihat ${code('caraka ctl logs agent-runner')}.`,
  },
);
