// Tasks: the orders that start, steer and stop runs, answer their requests, and start or end agents.
import type { Feature } from '../../feature.ts';
import { taskTexts } from './texts.ts';

const DONE_RESULT = { type: 'done' } as const;
const toOrderResult = (wasApplied: boolean | undefined, text: string) =>
  wasApplied ? DONE_RESULT : { type: 'failed' as const, text };

export const tasks: Feature = ({ service, runs, pool, secrets }) => {
  const texts = () => taskTexts[service.config.language];
  return {
    warm(order) {
      void secrets.search(order.workspace);
      pool.warm(order);
      return DONE_RESULT;
    },
    start(order) {
      runs.start(order);
      return DONE_RESULT;
    },
    decide: ({ id, digest, decision }) =>
      toOrderResult(runs.findRequestsContaining(id)?.decide(id, digest, decision), texts().notOpen),
    answer: ({ id, answers }) => toOrderResult(runs.findRequestsContaining(id)?.answer(id, answers), texts().notOpen),
    cancel(order) {
      const run = runs.get(order.run);
      run?.cancel();
      return toOrderResult(Boolean(run), texts().notOpen);
    },
    steer: async ({ run, text }) => toOrderResult(await runs.get(run)?.steer(text), texts().notSteered),
    'session.close'({ session }) {
      void pool.release(session);
      return DONE_RESULT;
    },
    async 'agent.end'({ workspace }) {
      runs.cancelIn(workspace);
      await pool.end(workspace);
      return DONE_RESULT;
    },
  };
};
