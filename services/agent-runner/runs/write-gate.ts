// Delays a turn's first write until its starting checkpoint exists. If that fails, asks a person whether to go on.
import { sha256 } from '../../../shared/base/ids.ts';
import type { Service } from '../../../shared/runtime/service.ts';
import type { PermissionRequest } from '../../../shared/wire/permission.ts';
import type { Decision } from '../agents/agent.ts';
import { describeFailure } from '../checkpoints/failure.ts';
import { type Failure, failure } from '../checkpoints/results.ts';
import type { TurnRecord } from './evidence.ts';
import type { Requests } from './requests.ts';
import { runTexts } from './texts.ts';

/** How long a write waits for the checkpoint before a person is asked. */
const CHECKPOINT_DEADLINE_MS = 10_000;
/** A longer wait than this is shown in the run's preview. */
const NOTICEABLE_WAIT_MS = 300;

export class WriteGate {
  /** Whether a person has refused to let this turn write without a checkpoint. */
  isRefused = false;
  private decision?: Promise<Decision>;

  constructor(
    private readonly service: Service,
    private readonly record: TurnRecord,
    private readonly requests: Requests,
    private readonly onLongWait: () => void,
  ) {}

  /** Resolves with whether the turn may write. That is decided once, for all of the turn's writes. */
  pass() {
    this.decision ??= this.decide();
    return this.decision;
  }

  private async decide(): Promise<Decision> {
    const { record } = this;
    const checkpoint = await this.waitForCheckpoint();
    if (checkpoint.type === 'done') {
      record.recordWrite();
      return 'allow';
    }
    // A checkpoint that timed out keeps running. If it finishes before anyone answers, the card is withdrawn.
    const withdrawCard = new AbortController();
    void record.begun.then(({ type }) => type === 'done' && withdrawCard.abort());
    const decision = await this.requests.permit(this.buildNoCheckpointRequest(checkpoint), withdrawCard.signal);
    if (withdrawCard.signal.aborted && decision !== 'reject') {
      record.recordWrite();
      return 'allow';
    }
    if (decision === 'allow') record.recordWriteWithoutCheckpoint();
    this.isRefused = decision === 'reject';
    return decision;
  }

  private async waitForCheckpoint() {
    const noticeTimer = setTimeout(this.onLongWait, NOTICEABLE_WAIT_MS);
    let deadlineTimer: NodeJS.Timeout | undefined;
    const deadline = new Promise<Failure>((resolve) => {
      deadlineTimer = setTimeout(resolve, CHECKPOINT_DEADLINE_MS, failure('too-slow'));
    });
    const checkpoint = await Promise.race([this.record.begun, deadline]);
    clearTimeout(noticeTimer);
    clearTimeout(deadlineTimer);
    return checkpoint;
  }

  /**
   * Builds the request to write without a checkpoint. It is `dangerous` and has no scope, so only a person can approve
   * it, never a grant or the sandbox.
   */
  private buildNoCheckpointRequest(cause: Failure): PermissionRequest {
    const texts = runTexts[this.service.config.language];
    const reason = texts.noCheckpoint(describeFailure(this.service, cause));
    const title = texts.writeWithoutCheckpoint;
    return {
      call: 'checkpoint',
      digest: sha256(reason),
      form: 'other',
      title,
      body: { text: title },
      risk: 'dangerous',
      reason,
    };
  }
}
