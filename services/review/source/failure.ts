import type { Failure } from '../common/api.ts';

/** Ends a call with an answer for the person. Its message is markdown. */
export class CallFailure extends Error {
  readonly failure: Failure['failure'];

  constructor(failure: Failure['failure'], markdown: string) {
    super(markdown);
    this.failure = failure;
  }
}
