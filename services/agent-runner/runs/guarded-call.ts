// Takes one call of a sandboxed agent past the guard against planted files.
import type { AgentToolCall } from '../agents/agent.ts';
import { commandOf } from '../assess/call.ts';
import type { Sandbox } from '../sandbox/sandbox.ts';
import type { TurnState } from './cards/sandboxed/index.ts';

export class GuardedCall {
  private readonly isConfined: boolean;
  private readonly isLeaving: boolean;
  /** The obeyed files that the call's card names. */
  private obeyedWrites: string[] = [];
  private wasCommandRunning = false;
  private commandCountAtCard = 0;

  constructor(
    private readonly sandbox: Sandbox,
    private readonly call: AgentToolCall,
  ) {
    this.isConfined = sandbox.placeOf(call) === 'confined';
    this.isLeaving = !this.isConfined && commandOf(call) !== undefined;
  }

  /** For a command that leaves, sets planted files aside first, so that its card can name them. */
  async beforeCard(): Promise<TurnState> {
    const { sandbox } = this;
    if (!this.isLeaving) return { onObeyedWrites: (paths) => this.obeyedWrites.push(...paths) };
    this.commandCountAtCard = sandbox.commandCount;
    this.wasCommandRunning = await sandbox.mayCommandBeRunning();
    await sandbox.guard?.sweep();
    return { isCommandRunning: this.wasCommandRunning, plantedNotice: sandbox.describePlanted() };
  }

  /** Resolves once the allowed call may start. */
  async beforeStart() {
    const { sandbox, obeyedWrites } = this;
    if (this.isLeaving) return this.beforeLeaving();
    if (this.isConfined) await sandbox.beforeCommand(this.call);
    if (obeyedWrites.length) await sandbox.guard?.acceptChangesTo(obeyedWrites);
  }

  /** What a command that leaves changes is kept, unless it could be the work of a confined one that still runs. */
  private async beforeLeaving() {
    const { guard, commandCount } = this.sandbox;
    if (this.wasCommandRunning || commandCount !== this.commandCountAtCard) await guard?.sweep();
    else await guard?.acceptAnyChanges();
  }
}
