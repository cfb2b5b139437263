import { shorten } from '../../../shared/markdown/write.ts';
import type { Service } from '../../../shared/runtime/service.ts';
import type { Failure } from './results.ts';
import { checkpointFailureTexts } from './texts.ts';

/** Says why checkpoints could not be made or read, and what to do about it, as markdown. */
export const describeFailure = ({ config, scrubber }: Service, { reason, detail }: Failure) =>
  checkpointFailureTexts[config.language][reason](shorten(scrubber.scrub(detail), 300));
