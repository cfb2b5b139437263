// Tracks the tool calls of one run. Each update or request has only some of a call's fields, so they are merged.

import * as z from 'zod/v4';
import { withReadableToolNames } from '../../../shared/base/tool-names.ts';
import type { Scrubber } from '../../../shared/scrub/scrubber.ts';
import type { AgentToolCall } from '../agents/agent.ts';
import { commandOf, isRecord } from '../assess/call.ts';
import { sanitizeLine } from '../base/sanitize.ts';

const MAX_TITLES = 50;
const NON_WRITING_KINDS = ['read', 'search', 'fetch', 'think', 'switch_mode'];
const WRITING_KINDS = ['edit', 'delete', 'move', 'execute'];

/** Whether a call could change the workspace, judged by its kind. A call of an unknown kind could. */
export const mayWrite = (call: AgentToolCall) =>
  commandOf(call) !== undefined || !NON_WRITING_KINDS.includes(call.kind ?? '');

const titleOf = ({ title, name }: AgentToolCall) => withReadableToolNames(title ?? name ?? '');

const ImageResult = z.object({
  content: z.object({ type: z.literal('image'), mimeType: z.string(), data: z.string() }),
});

function mergeCallUpdate(previousCall: AgentToolCall | undefined, update: AgentToolCall): AgentToolCall {
  const [oldInput, newInput] = [previousCall?.rawInput, update.rawInput];
  return {
    toolCallId: update.toolCallId,
    status: update.status ?? previousCall?.status,
    kind: update.kind ?? previousCall?.kind,
    name: update.name ?? previousCall?.name,
    title: update.title ?? previousCall?.title,
    rawInput: isRecord(oldInput) && isRecord(newInput) ? { ...oldInput, ...newInput } : (newInput ?? oldInput),
    locations: update.locations?.length ? update.locations : previousCall?.locations,
    content: update.content?.length ? update.content : previousCall?.content,
  };
}

export class ToolCalls {
  private readonly openCalls = new Map<string, AgentToolCall>();
  /** The title of every tool call in the run, finished or not, by call id. */
  private readonly titleById = new Map<string, string>();
  private readonly refusedIds = new Set<string>();
  /** The open calls that were assessed as reads, and whose input has not changed since. */
  private readonly readIds = new Set<string>();
  private latestOpenCall?: AgentToolCall;
  private failedCommandCount = 0;

  update(update: AgentToolCall) {
    const { toolCallId: id } = update;
    const isNew = !this.titleById.has(id);
    const wasCallOpen = isNew || this.openCalls.has(id);
    const call = mergeCallUpdate(this.openCalls.get(id), update);
    const isFinished = call.status === 'completed' || call.status === 'failed';
    if (update.rawInput != null) this.readIds.delete(id);
    const isHarmless = this.readIds.has(id) || this.refusedIds.has(id);
    if (wasCallOpen) this.titleById.set(id, titleOf(call));
    if (isFinished) this.finish(id);
    else if (wasCallOpen) {
      this.openCalls.set(id, call);
      this.latestOpenCall = call;
    }
    if (wasCallOpen && call.status === 'failed' && commandOf(call) && !this.refusedIds.has(id))
      this.failedCommandCount++;
    // Collect a finished call's output, to send its images to the chat. Skip reads: those images are not new.
    const outputBlocks = wasCallOpen && isFinished && call.kind !== 'read' ? (call.content ?? []) : [];
    const hasStarted = isFinished || call.status === 'in_progress';
    return {
      call,
      isNew,
      hasJustEnded: wasCallOpen && isFinished,
      isWriting: hasStarted && WRITING_KINDS.includes(call.kind ?? '') && !isHarmless,
      images: outputBlocks.flatMap((result) => ImageResult.safeParse(result).data?.content ?? []),
    };
  }

  /** Marks a tool call as refused and finished. Some agents never report that a refused call has ended. */
  markRefused(id: string) {
    this.refusedIds.add(id);
    this.finish(id);
  }

  /** Marks an open call as one that only reads, so that its later updates need no new assessment. */
  markRead(id: string) {
    if (this.openCalls.has(id)) this.readIds.add(id);
  }

  /** Returns the title of a running tool call, for the progress preview. Undefined if no call is running. */
  runningCallTitle() {
    const call: AgentToolCall | undefined = this.latestOpenCall ?? this.openCalls.values().next().value;
    return call && titleOf(call);
  }

  failedCommands = () => this.failedCommandCount;

  scrubbedTitles = (scrubber: Scrubber) =>
    [...this.titleById.values()]
      .filter(Boolean)
      .slice(0, MAX_TITLES)
      .map((title) => sanitizeLine(scrubber, title));

  private finish(id: string) {
    this.openCalls.delete(id);
    this.readIds.delete(id);
    if (this.latestOpenCall?.toolCallId === id) this.latestOpenCall = undefined;
  }
}
