// Why a request is high-risk. Each text names the part that keeps the card.
import { code, md } from '../markdown/write.ts';
import { catalogue } from './catalogue.ts';

export const riskTexts = catalogue(
  { tool: (part: string) => md`Caraka cannot tell what ${code(part)} does.` },
  { tool: (part) => md`Caraka tidak bisa memastikan apa yang dilakukan ${code(part)}.` },
);
