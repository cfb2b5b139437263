import type { SandboxSection } from '../../../shared/presets/sandbox-section.ts';
import type { SandboxWish } from '../../../shared/wire/sandbox.ts';
import { fieldsOf, type ToolCall } from '../assess/call.ts';

/**
 * What the sandbox does with a call. `confined`: the call is a command that runs inside. `leaves`: it is a command that
 * asks to run outside. `host`: a confined command wants to reach that host. `unconfined`: it is any other tool.
 */
type Place = 'confined' | 'leaves' | 'unconfined' | { host: string };

/** An agent's sandbox in one checkout. */
export interface Sandbox {
  /** What the gateway asked for when the agent started. */
  wish: SandboxWish;
  placeOf(call: ToolCall): Place;
}

/** Reads a call's place from its tool's name and its input, as the preset describes them. */
export function placeOf({ tools, fields, leaveField, hostRequest }: SandboxSection, call: ToolCall): Place {
  const input = fieldsOf(call.rawInput);
  const host = hostRequest && call.name === hostRequest.tool && input[hostRequest.field];
  if (typeof host === 'string') return { host };
  if (!tools.includes(call.name ?? '') || typeof input.command !== 'string') return 'unconfined';
  const { [leaveField]: asksToLeave = false, ...otherFields } = input;
  if (asksToLeave !== false) return 'leaves';
  return Object.keys(otherFields).every((field) => fields.includes(field)) ? 'confined' : 'unconfined';
}
