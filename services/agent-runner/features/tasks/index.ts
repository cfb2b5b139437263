// Tasks: the orders that start, steer and stop runs, answer their requests, and start or end agents.
import type { Feature } from '../../feature.ts';
import { taskTexts } from './texts.ts';

const DONE = { type: 'done' } as const;
const doneIf = (applied: boolean | undefined, text: string) => (applied ? DONE : { type: 'failed' as const, text });

export const tasks: Feature = ({ service, runs, pool, secrets }) => {
  const texts = taskTexts[service.config.language];
  return {
    warm(order) {
      void secrets.search(order.workspace);
      pool.warm(order);
      return DONE;
    },
    start(order) {
      runs.start(order);
      return DONE;
    },
    decide: ({ id, digest, decision }) => doneIf(runs.requestsHolding(id)?.decide(id, digest, decision), texts.notOpen),
    answer: ({ id, answers }) => doneIf(runs.requestsHolding(id)?.answer(id, answers), texts.notOpen),
    cancel(order) {
      const run = runs.get(order.run);
      run?.cancel();
      return doneIf(Boolean(run), texts.notOpen);
    },
    steer: async ({ run, text }) => doneIf(await runs.get(run)?.steer(text), texts.notSteered),
    'session.close'({ session }) {
      void pool.release(session);
      return DONE;
    },
    async 'agent.end'({ workspace }) {
      runs.cancelIn(workspace);
      await pool.end(workspace);
      return DONE;
    },
  };
};
