import type { Gateway } from '../../kernel/context.ts';
import type { Incoming } from '../conversations/incoming.ts';

declare module '../../kernel/context.ts' {
  interface Module {
    /** Handles a message again, as if it had just arrived. */
    onResubmitted?(gw: Gateway, message: Incoming): void;
  }
}

/** Handles a message again after its sender has answered the card that held it back. */
export function resubmit(gw: Gateway, message: Incoming) {
  for (const module of gw.modules) module.onResubmitted?.(gw, { ...message, cleared: true });
}
