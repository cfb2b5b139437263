// Forwards a CLI process's events to the turn, and records what is needed to tell whether the process succeeded.
import { newId } from '../../../../shared/base/ids.ts';
import type { Turn } from '../agent.ts';
import type { Event } from './reader.ts';

const MAX_NON_JSON_LINE_CHARS = 2000;

export class EventRelay {
  /** Whether the agent has sent any text or called any tool. */
  hasWorked = false;
  /** Whether any of the preset's rules matched the output. */
  hasMatchedRule = false;
  error?: string;
  /** The last line that was not JSON, which may say why the agent failed. */
  lastNonJsonLine = '';
  private hasSentText = false;
  private answer?: string;
  private openToolCallId?: string;

  constructor(
    private readonly turn: Turn | undefined,
    private readonly onSession: (id: string) => void,
  ) {}

  handle({ type, value }: Event) {
    this.hasMatchedRule ||= type !== 'noise';
    switch (type) {
      case 'session':
        return this.onSession(value);
      case 'text':
        return this.emitText(value, newId());
      case 'chunk':
        return this.emitText(value);
      case 'tool':
        this.completeToolCall();
        this.openToolCallId = newId();
        return this.turn?.toolCall({ toolCallId: this.openToolCallId, title: value, status: 'in_progress' });
      case 'costUsd':
        if (Number.isFinite(Number(value))) this.turn?.cost({ amount: Number(value), currency: 'USD' });
        return;
      case 'noise':
        // A long line is dropped, not cut: the scrubber would not recognise half of a secret.
        if (value.length <= MAX_NON_JSON_LINE_CHARS) this.lastNonJsonLine = value;
        return;
      default:
        this[type] = value;
    }
  }

  finish() {
    if (this.answer && !this.hasSentText && !this.error) this.emitText(this.answer);
  }

  private emitText(text: string, messageId?: string) {
    this.completeToolCall();
    this.hasSentText = true;
    this.turn?.text(text, messageId);
  }

  /** CLI agents do not report the end of a tool call, so the next text or call counts as its end. */
  private completeToolCall() {
    this.hasWorked = true;
    if (this.openToolCallId) this.turn?.toolCall({ toolCallId: this.openToolCallId, status: 'completed' });
    this.openToolCallId = undefined;
  }
}
