// Passes one process's events on to the turn, and keeps what its ending will need.
import { newId } from '../../../../shared/base/ids.ts';
import type { Turn } from '../agent.ts';
import type { Event } from './reader.ts';

const MAX_NOISE_CHARS = 2000;

export class Relay {
  /** Whether it has said or done anything. */
  hasWorked = false;
  /** Whether any rule fitted. */
  isUnderstood = false;
  error?: string;
  /** The last line that was no JSON, which may say why it failed. */
  noise = '';
  private hasSpoken = false;
  private answer?: string;
  private tool?: string;

  constructor(
    private readonly turn: Turn | undefined,
    private readonly onSession: (id: string) => void,
  ) {}

  take({ type, value }: Event) {
    this.isUnderstood ||= type !== 'noise';
    switch (type) {
      case 'session':
        return this.onSession(value);
      case 'text':
        return this.say(value, newId());
      case 'chunk':
        return this.say(value);
      case 'tool':
        this.moveOn();
        this.tool = newId();
        return this.turn?.toolCall({ toolCallId: this.tool, title: value, status: 'in_progress' });
      case 'noise':
        // Half a line could hold half a secret, which the scrubber would not know.
        if (value.length <= MAX_NOISE_CHARS) this.noise = value;
        return;
      default:
        this[type] = value;
    }
  }

  finish() {
    if (this.answer && !this.hasSpoken && !this.error) this.say(this.answer);
  }

  private say(text: string, message?: string) {
    this.moveOn();
    this.hasSpoken = true;
    this.turn?.text(text, message);
  }

  /** Whatever comes next ends the tool call before it. */
  private moveOn() {
    this.hasWorked = true;
    if (this.tool) this.turn?.toolCall({ toolCallId: this.tool, status: 'completed' });
    this.tool = undefined;
  }
}
