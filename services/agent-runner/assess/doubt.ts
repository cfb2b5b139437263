import type { riskTexts } from '../../../shared/texts/risk.ts';

type Why = keyof typeof riskTexts.en;

/** Thrown at the first part of a request that is not understood. It ends the assessment as high-risk. */
export class Doubt {
  constructor(
    readonly why: Why,
    readonly part: string,
  ) {}
}

export function doubt(why: Why, part: string): never {
  throw new Doubt(why, part);
}
