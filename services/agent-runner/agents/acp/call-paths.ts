// Some agents ask to read a file without naming it, and name it in an update that comes just before or after.
import { EventEmitter, once } from 'node:events';
import { pathsIn } from '../../assess/call.ts';
import type { ToolCall } from '../agent.ts';

/** After this long the request goes on unnamed, which makes it high-risk. */
const PATIENCE_MS = 5000;

export const isBareRead = ({ kind, rawInput }: ToolCall) => kind === 'read' && JSON.stringify(rawInput) === '{}';

/** The paths of one session's open tool calls. */
export class CallPaths {
  private readonly byCall = new Map<string, string[]>();
  private readonly named = new EventEmitter();

  note(call: ToolCall) {
    const { toolCallId: id, status } = call;
    const paths = pathsIn(call).filter((path) => typeof path === 'string');
    if (status === 'completed' || status === 'failed') this.byCall.delete(id);
    else if (paths.length) this.byCall.set(id, paths);
    if (paths.length) this.named.emit(`call ${id}`);
  }

  async of(request: ToolCall) {
    const { toolCallId: id } = request;
    this.note(request);
    if (isBareRead(request) && !this.byCall.has(id))
      await once(this.named, `call ${id}`, { signal: AbortSignal.timeout(PATIENCE_MS) }).catch(() => {});
    return this.byCall.get(id) ?? [];
  }
}
