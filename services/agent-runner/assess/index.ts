// Says how much a tool call risks. Only what is understood is a read or ordinary.
import type { Language } from '../../../shared/texts/catalogue.ts';
import { riskTexts } from '../../../shared/texts/risk.ts';
import type { Request } from '../../../shared/wire/runner.ts';
import type { Call } from './call.ts';

export { type Call, commandOf } from './call.ts';

type Assessment = Pick<Request, 'risk' | 'reason' | 'scope'>;

export function assess(call: Call, place: { workspace: string; language: Language }): Assessment {
  return { risk: 'high', reason: riskTexts[place.language].tool(call.name ?? call.title ?? '?') };
}
