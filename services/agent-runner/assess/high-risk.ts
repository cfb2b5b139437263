import type { riskTexts } from './texts.ts';

type Reason = keyof typeof riskTexts.en;

/** Thrown at the first part of a tool call that is not known to be safe. `assess` catches it and reports high risk. */
export class HighRiskFinding {
  constructor(
    readonly reason: Reason,
    /** The command, word or path that the approval card quotes. */
    readonly part: string,
  ) {}
}

export function throwHighRisk(reason: Reason, part: string): never {
  throw new HighRiskFinding(reason, part);
}
