import { openProbe } from '../init/review/probe.ts';
import { reviewTexts } from '../init/review/texts.ts';
import { type Check, type ContextWithConfig, NETWORK_TIMEOUT_MS } from './check.ts';

export const checkReview: Check<ContextWithConfig> = async (context, report) => {
  const { review } = context.config;
  if (!review) return;
  const probe = await openProbe(context, review.port);
  const fault = await probe.findFault(review.url, AbortSignal.timeout(NETWORK_TIMEOUT_MS)).finally(probe.close);
  // This is only a warning, because the chat works without the page, and a phone may reach what this machine cannot.
  if (fault) report.warn(fault);
  else report.ok(reviewTexts[context.language].reached(review.url));
};
