// Tracks the file paths of tool calls. Some agents ask to read a file without naming it, and send the path in a
// separate update just before or after the request.
import { EventEmitter, once } from 'node:events';
import { pathsIn } from '../../assess/call.ts';
import type { AgentToolCall } from '../agent.ts';

/** How long a read request waits for its path. After that it goes on without a path, and so needs a card. */
const PATH_TIMEOUT_MS = 5000;

export const isReadWithoutPath = ({ kind, rawInput }: AgentToolCall) =>
  kind === 'read' && JSON.stringify(rawInput) === '{}';

/** The paths of one session's open tool calls. */
export class CallPaths {
  private readonly pathsByCallId = new Map<string, string[]>();
  private readonly pathEvents = new EventEmitter();

  record(call: AgentToolCall) {
    const { toolCallId: id, status } = call;
    const paths = pathsIn(call).filter((path) => typeof path === 'string');
    if (status === 'completed' || status === 'failed') this.pathsByCallId.delete(id);
    else if (paths.length) this.pathsByCallId.set(id, paths);
    if (paths.length) this.pathEvents.emit(`call ${id}`);
  }

  async pathsOf(request: AgentToolCall) {
    const { toolCallId: id } = request;
    this.record(request);
    if (isReadWithoutPath(request) && !this.pathsByCallId.has(id))
      await once(this.pathEvents, `call ${id}`, { signal: AbortSignal.timeout(PATH_TIMEOUT_MS) }).catch(() => {});
    return this.pathsByCallId.get(id) ?? [];
  }
}
