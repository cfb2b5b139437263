// The permission requests and questions of one run that wait for a person.
import { newId, sha256 } from '../../../shared/base/ids.ts';
import type { Service } from '../../../shared/runtime/service.ts';
import type { Link } from '../../../shared/wire/link.ts';
import type { PermissionRequest } from '../../../shared/wire/permission.ts';
import type { Answer, ConsentReason, Question } from '../../../shared/wire/runner.ts';
import type { WithBytes } from '../../../shared/wire/values.ts';
import type { Decision } from '../agents/agent.ts';
import { sanitizeQuestions } from '../base/sanitize.ts';

interface UserReply {
  decision?: Decision;
  answers?: Answer[];
}

export class Requests {
  /**
   * The requests that wait for a reply, by id. `digest` is a hash of the request, which a decision must match.
   * Questions have no digest.
   */
  private readonly openRequests = new Map<string, { digest?: string; resolve(reply: UserReply): void }>();
  private isClosed = false;

  constructor(
    private readonly service: Service,
    private readonly link: Link<'runner'>,
    private readonly run: string,
    private readonly onChange: (hasOpenRequest: boolean) => void,
  ) {}

  get size() {
    return this.openRequests.size;
  }

  has = (id: string) => this.openRequests.has(id);

  /** Sends a permission request and resolves with the decision. */
  async permit(request: WithBytes<PermissionRequest>, signal: AbortSignal) {
    const sendRequest = (id: string) => this.link.say({ type: 'permission', run: this.run, id, request });
    return (await this.sendAndAwaitReply(sendRequest, signal, request.digest)).decision ?? 'cancel';
  }

  /** Resolves with whether the sender lets the named agent run, although it might act without asking. */
  async askConsent(name: string, consentReason: ConsentReason) {
    const digest = sha256(JSON.stringify([this.run, name, consentReason]));
    const sendRequest = (id: string) =>
      this.link.say({ type: 'consent', run: this.run, id, digest, name, reason: consentReason });
    return (await this.sendAndAwaitReply(sendRequest, new AbortController().signal, digest)).decision === 'allow';
  }

  async ask(originalQuestions: Question[], signal: AbortSignal) {
    const { questions, restore } = sanitizeQuestions(this.service.scrubber, originalQuestions);
    const sendRequest = (id: string) => this.link.say({ type: 'questions', run: this.run, id, questions });
    return (await this.sendAndAwaitReply(sendRequest, signal)).answers?.map(restore);
  }

  /** Applies a decision to an open request. Returns false if no open request has that id and digest. */
  decide(id: string, digest: string, decision: Decision) {
    if (this.openRequests.get(id)?.digest !== digest) return false;
    return this.resolveRequest(id, { decision });
  }

  /**
   * Applies a person's answers to open questions. Returns false if the id is not open, or belongs to a permission
   * request.
   */
  answer(id: string, answers?: Answer[]) {
    if (this.openRequests.get(id)?.digest) return false;
    return this.resolveRequest(id, { answers });
  }

  /** Cancels all open and future requests. Some agents wait for a reply even after their turn is cancelled. */
  close() {
    this.isClosed = true;
    for (const id of this.openRequests.keys()) this.resolveRequest(id, {});
  }

  private sendAndAwaitReply(send: (id: string) => Promise<unknown>, signal: AbortSignal, digest?: string) {
    return new Promise<UserReply>((resolve) => {
      if (this.isClosed || signal.aborted) return resolve({});
      const id = newId();
      this.openRequests.set(id, { digest, resolve });
      this.onChange(true);
      signal.addEventListener('abort', () => {
        const wasOpen = this.resolveRequest(id, {});
        if (wasOpen) void this.link.say({ type: 'withdrawn', id });
      });
      send(id).catch((error) => {
        this.service.log.error('request not shown', { error });
        this.resolveRequest(id, {});
      });
    });
  }

  private resolveRequest(id: string, reply: UserReply) {
    const request = this.openRequests.get(id);
    if (!request) return false;
    this.openRequests.delete(id);
    request.resolve(reply);
    this.onChange(this.openRequests.size > 0);
    return true;
  }
}
