// The tool calls of one run. An agent sends each in pieces, and a request may carry only some of its fields.
import * as z from 'zod/v4';
import type { Scrubber } from '../../../shared/scrub/scrubber.ts';
import type { ToolCall } from '../agents/agent.ts';
import { commandOf, isMap } from '../assess/call.ts';
import { tidyLine } from '../base/sanitize.ts';

const MAX_TITLES = 50;
const WRITING_KINDS = ['edit', 'delete', 'move', 'execute'];

const ImageResult = z.object({
  content: z.object({ type: z.literal('image'), mimeType: z.string(), data: z.string() }),
});

function merge(old: ToolCall | undefined, update: ToolCall): ToolCall {
  const [before, after] = [old?.rawInput, update.rawInput];
  return {
    toolCallId: update.toolCallId,
    status: update.status ?? old?.status,
    kind: update.kind ?? old?.kind,
    name: update.name ?? old?.name,
    title: update.title ?? old?.title,
    rawInput: isMap(before) && isMap(after) ? { ...before, ...after } : (after ?? before),
    locations: update.locations?.length ? update.locations : old?.locations,
    content: update.content?.length ? update.content : old?.content,
  };
}

export class ToolCalls {
  private readonly underWay = new Map<string, ToolCall>();
  /** Of every call, finished or not. */
  private readonly titleById = new Map<string, string>();
  private readonly refusedIds = new Set<string>();
  private latest?: ToolCall;
  private failures = 0;

  update(update: ToolCall) {
    const { toolCallId: id } = update;
    const isNew = !this.titleById.has(id);
    const wasOpen = isNew || this.underWay.has(id);
    const call = merge(this.underWay.get(id), update);
    const finished = call.status === 'completed' || call.status === 'failed';
    if (wasOpen) this.titleById.set(id, call.title ?? call.name ?? '');
    if (finished) this.finish(id);
    else if (wasOpen) {
      this.underWay.set(id, call);
      this.latest = call;
    }
    if (wasOpen && call.status === 'failed' && commandOf(call) && !this.refusedIds.has(id)) this.failures++;
    // An image that the agent only looked at is no result.
    const results = wasOpen && finished && call.kind !== 'read' ? (call.content ?? []) : [];
    return {
      call,
      isNew,
      hasEnded: wasOpen && finished,
      isWriting: call.status === 'in_progress' && WRITING_KINDS.includes(call.kind ?? ''),
      images: results.flatMap((result) => ImageResult.safeParse(result).data?.content ?? []),
    };
  }

  /** Not every agent says that such a call is over. */
  refused(id: string) {
    this.refusedIds.add(id);
    this.finish(id);
  }

  /** The title of a call that is under way, if any is. */
  activity() {
    const call: ToolCall | undefined = this.latest ?? this.underWay.values().next().value;
    return call && (call.title ?? call.name ?? '');
  }

  failedCommands = () => this.failures;

  titles = (scrubber: Scrubber) =>
    [...this.titleById.values()]
      .filter(Boolean)
      .slice(0, MAX_TITLES)
      .map((title) => tidyLine(scrubber, title));

  private finish(id: string) {
    this.underWay.delete(id);
    if (this.latest?.toolCallId === id) this.latest = undefined;
  }
}
