// Tracks the tool calls of one run. Each update or request has only some of a call's fields, so they are merged.
import * as z from 'zod/v4';
import type { Scrubber } from '../../../shared/scrub/scrubber.ts';
import type { AgentToolCall } from '../agents/agent.ts';
import { commandOf, isRecord } from '../assess/call.ts';
import { sanitizeLine } from '../base/sanitize.ts';

const MAX_TITLES = 50;
const WRITING_KINDS = ['edit', 'delete', 'move', 'execute'];

const ImageResult = z.object({
  content: z.object({ type: z.literal('image'), mimeType: z.string(), data: z.string() }),
});

function merge(old: AgentToolCall | undefined, update: AgentToolCall): AgentToolCall {
  const [before, after] = [old?.rawInput, update.rawInput];
  return {
    toolCallId: update.toolCallId,
    status: update.status ?? old?.status,
    kind: update.kind ?? old?.kind,
    name: update.name ?? old?.name,
    title: update.title ?? old?.title,
    rawInput: isRecord(before) && isRecord(after) ? { ...before, ...after } : (after ?? before),
    locations: update.locations?.length ? update.locations : old?.locations,
    content: update.content?.length ? update.content : old?.content,
  };
}

export class ToolCalls {
  private readonly inProgress = new Map<string, AgentToolCall>();
  /** The title of every call, finished or not. */
  private readonly titleById = new Map<string, string>();
  private readonly refusedIds = new Set<string>();
  private latest?: AgentToolCall;
  private failures = 0;

  update(update: AgentToolCall) {
    const { toolCallId: id } = update;
    const isNew = !this.titleById.has(id);
    const wasOpen = isNew || this.inProgress.has(id);
    const call = merge(this.inProgress.get(id), update);
    const finished = call.status === 'completed' || call.status === 'failed';
    if (wasOpen) this.titleById.set(id, call.title ?? call.name ?? '');
    if (finished) this.finish(id);
    else if (wasOpen) {
      this.inProgress.set(id, call);
      this.latest = call;
    }
    if (wasOpen && call.status === 'failed' && commandOf(call) && !this.refusedIds.has(id)) this.failures++;
    // An image that the agent only read is not sent to the chat.
    const results = wasOpen && finished && call.kind !== 'read' ? (call.content ?? []) : [];
    return {
      call,
      isNew,
      hasJustEnded: wasOpen && finished,
      isWriting: call.status === 'in_progress' && WRITING_KINDS.includes(call.kind ?? ''),
      images: results.flatMap((result) => ImageResult.safeParse(result).data?.content ?? []),
    };
  }

  /** Ends a call that was refused, since not every agent reports its end. */
  markRefused(id: string) {
    this.refusedIds.add(id);
    this.finish(id);
  }

  /** The title of a call that is under way, if any is. */
  activity() {
    const call: AgentToolCall | undefined = this.latest ?? this.inProgress.values().next().value;
    return call && (call.title ?? call.name ?? '');
  }

  failedCommands = () => this.failures;

  titles = (scrubber: Scrubber) =>
    [...this.titleById.values()]
      .filter(Boolean)
      .slice(0, MAX_TITLES)
      .map((title) => sanitizeLine(scrubber, title));

  private finish(id: string) {
    this.inProgress.delete(id);
    if (this.latest?.toolCallId === id) this.latest = undefined;
  }
}
