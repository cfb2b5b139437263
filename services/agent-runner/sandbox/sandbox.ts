import type { ToolCall } from '../assess/call.ts';

/** An agent's sandbox in one checkout. */
export interface Sandbox {
  /**
   * What the sandbox does with a call. `confined`: the call is a command that runs inside. `leaves`: it is a command that
   * asks to run outside. `host`: a confined command wants to reach that host. `unconfined`: it is any other tool.
   */
  placeOf(call: ToolCall): 'confined' | 'leaves' | 'unconfined' | { host: string };
}
