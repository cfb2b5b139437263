// Some agents ask to read a file without naming it, and name it in an update that comes just before or after.
import { EventEmitter, once } from 'node:events';
import { pathsIn } from '../../assess/call.ts';
import type { AgentToolCall } from '../agent.ts';

/** If no path arrives in this time, the request goes on without one, which makes it high-risk. */
const PATH_TIMEOUT_MS = 5000;

export const isReadWithoutPath = ({ kind, rawInput }: AgentToolCall) =>
  kind === 'read' && JSON.stringify(rawInput) === '{}';

/** The paths of one session's open tool calls. */
export class CallPaths {
  private readonly byCall = new Map<string, string[]>();
  private readonly pathEvents = new EventEmitter();

  record(call: AgentToolCall) {
    const { toolCallId: id, status } = call;
    const paths = pathsIn(call).filter((path) => typeof path === 'string');
    if (status === 'completed' || status === 'failed') this.byCall.delete(id);
    else if (paths.length) this.byCall.set(id, paths);
    if (paths.length) this.pathEvents.emit(`call ${id}`);
  }

  async pathsOf(request: AgentToolCall) {
    const { toolCallId: id } = request;
    this.record(request);
    if (isReadWithoutPath(request) && !this.byCall.has(id))
      await once(this.pathEvents, `call ${id}`, { signal: AbortSignal.timeout(PATH_TIMEOUT_MS) }).catch(() => {});
    return this.byCall.get(id) ?? [];
  }
}
