// The permission requests and questions of one run that wait for a person.
import { newId, sha256 } from '../../../shared/base/ids.ts';
import type { Service } from '../../../shared/runtime/service.ts';
import type { Link } from '../../../shared/wire/link.ts';
import type { Answer, ConsentReason, PermissionRequest, Question } from '../../../shared/wire/runner.ts';
import type { Decision } from '../agents/agent.ts';
import { tidyQuestions } from '../base/sanitize.ts';

interface Reply {
  decision?: Decision;
  answers?: Answer[];
}

export class Requests {
  /** Questions have no digest. */
  private readonly open = new Map<string, { digest?: string; resolve(reply: Reply): void }>();
  private closed = false;

  constructor(
    private readonly service: Service,
    private readonly link: Link<'runner'>,
    private readonly run: string,
    private readonly onChange: (waiting: boolean) => void,
  ) {}

  get size() {
    return this.open.size;
  }

  has = (id: string) => this.open.has(id);

  /** `onShown` is called once the gateway has the request. */
  async permit(request: PermissionRequest, signal: AbortSignal, onShown?: () => void) {
    const say = (id: string) => this.link.say({ type: 'permission', run: this.run, id, request }).then(onShown);
    return (await this.wait(say, signal, request.digest)).decision ?? 'cancel';
  }

  /** Whether the sender lets the agent of that name run although it may not ask. */
  async consent(name: string, doubt: ConsentReason) {
    const digest = sha256(JSON.stringify([this.run, name, doubt]));
    const say = (id: string) => this.link.say({ type: 'consent', run: this.run, id, digest, name, reason: doubt });
    return (await this.wait(say, new AbortController().signal, digest)).decision === 'allow';
  }

  async ask(asked: Question[], signal: AbortSignal) {
    const { questions, restore } = tidyQuestions(this.service.scrubber, asked);
    const say = (id: string) => this.link.say({ type: 'questions', run: this.run, id, questions });
    return (await this.wait(say, signal)).answers?.map(restore);
  }

  decide = (id: string, digest: string, decision: Decision) =>
    this.open.get(id)?.digest === digest && this.settle(id, { decision });

  answer = (id: string, answers?: Answer[]) => !this.open.get(id)?.digest && this.settle(id, { answers });

  /** Cancels what is open and whatever is asked later. Some agents wait for the reply even after a cancel. */
  close() {
    this.closed = true;
    for (const id of this.open.keys()) this.settle(id, {});
  }

  private wait(say: (id: string) => Promise<unknown>, signal: AbortSignal, digest?: string) {
    return new Promise<Reply>((resolve) => {
      if (this.closed || signal.aborted) return resolve({});
      const id = newId();
      this.open.set(id, { digest, resolve });
      this.onChange(true);
      signal.addEventListener('abort', () => this.settle(id, {}) && this.link.say({ type: 'withdrawn', id }));
      say(id).catch((error) => {
        this.service.log.error('request not shown', { error });
        this.settle(id, {});
      });
    });
  }

  private settle(id: string, reply: Reply) {
    const request = this.open.get(id);
    if (!request) return false;
    this.open.delete(id);
    request.resolve(reply);
    this.onChange(this.open.size > 0);
    return true;
  }
}
