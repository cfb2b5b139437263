import type { Service } from '../../shared/runtime/service.ts';
import type { AgentPool } from './agents/pool.ts';
import type { Runs } from './runs/runs.ts';

/** What an order is carried out with. */
export interface Runner {
  service: Service;
  runs: Runs;
  pool: AgentPool;
}
