// Runs the checks for planted files around one call of a sandboxed agent. A planted file is a hook, settings or
// instruction file that a confined command wrote, and that tools outside the sandbox would obey.
import type { AgentToolCall } from '../agents/agent.ts';
import { commandOf } from '../assess/call.ts';
import type { Sandbox } from '../sandbox/sandbox.ts';
import type { TurnState } from './cards/sandboxed/index.ts';

export class GuardedCall {
  private readonly isConfined: boolean;
  private readonly isLeaving: boolean;
  /** The paths of the hook, settings and instruction files that the call's card warns about. */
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

  /**
   * Call this before the card is built. If the call is a command that leaves the sandbox, planted files are set aside
   * now, so that the card can name them.
   */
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

  /**
   * Tells the guard to accept the changes of a command that runs outside the sandbox. If a confined command may have
   * run since the card was built, the guard keeps watching instead, since it cannot tell whose changes it sees.
   */
  private async beforeLeaving() {
    const { guard, commandCount } = this.sandbox;
    if (this.wasCommandRunning || commandCount !== this.commandCountAtCard) await guard?.sweep();
    else await guard?.acceptAnyChanges();
  }
}
