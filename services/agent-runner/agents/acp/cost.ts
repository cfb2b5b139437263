import type { Cost } from '@agentclientprotocol/sdk';
import type { Turn } from '../agent.ts';

/**
 * Reports each change of a session's total cost. A total that arrives between turns goes to the last turn, and one that
 * arrives before any turn waits for the first.
 */
export class CostReporter {
  private lastTurn?: Turn;
  private total?: Cost;
  private isReported = false;

  receive({ amount, currency }: Cost, runningTurn: Turn | undefined) {
    const hasChanged = amount !== this.total?.amount || currency !== this.total.currency;
    if (hasChanged && Number.isFinite(amount)) {
      this.total = { amount, currency };
      this.isReported = false;
    }
    this.reportTo(runningTurn);
  }

  /** Sends all later cost reports to `turn`. */
  reportTo(turn: Turn | undefined) {
    this.lastTurn = turn ?? this.lastTurn;
    if (!this.lastTurn || !this.total || this.isReported) return;
    this.isReported = true;
    this.lastTurn.cost(this.total);
  }
}
