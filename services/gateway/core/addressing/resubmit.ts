import type { Gateway } from '../../kernel/context.ts';
import type { Incoming } from '../conversations/incoming.ts';

declare module '../../kernel/context.ts' {
  interface Module {
    /** Takes a message in again, as if it had just arrived. */
    onResubmitted?(gw: Gateway, message: Incoming): void;
  }
}

/** For a message that a card held back, once that card has let it go on. */
export function resubmit(gw: Gateway, message: Incoming) {
  for (const module of gw.modules) module.onResubmitted?.(gw, { ...message, cleared: true });
}
