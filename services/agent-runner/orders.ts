import { isFork } from '../../shared/base/forks.ts';
import { runnerTexts } from '../../shared/texts/runner.ts';
import type { Order, ResultOf } from '../../shared/wire/messages.ts';
import { explain } from './agents/problem.ts';
import { findWorkspace } from './agents/site.ts';
import { handOff, listSessions, takeOver } from './desk.ts';
import { doForkJob } from './forks/jobs.ts';
import type { Runner } from './runner.ts';
import { diffWorkspace } from './workspace/diff.ts';
import { exportFile } from './workspace/export.ts';
import { transcribe } from './workspace/transcribe.ts';

const DONE: ResultOf = { type: 'done' };

/** Orders take effect as they arrive: nothing is awaited before one does. */
async function dispatch(order: Order, runner: Runner): Promise<ResultOf> {
  const { service, runs, pool } = runner;
  const texts = runnerTexts[service.config.language];
  const doneIf = (applied: boolean | undefined, text: string): ResultOf => (applied ? DONE : { type: 'failed', text });
  switch (order.type) {
    case 'warm':
      pool.warm(order);
      return DONE;
    case 'start':
      runs.start(order);
      return DONE;
    case 'decide':
      return doneIf(runs.waitingOn(order.id)?.decide(order.id, order.digest, order.decision), texts.notOpen);
    case 'answer':
      return doneIf(runs.waitingOn(order.id)?.answer(order.id, order.answers), texts.notOpen);
    case 'cancel': {
      const run = runs.get(order.run);
      run?.cancel();
      return doneIf(Boolean(run), texts.notOpen);
    }
    case 'steer':
      return doneIf(await runs.get(order.run)?.steer(order.text), texts.notSteered);
    case 'session.close':
      void pool.release(order.session);
      return DONE;
    case 'desk.list':
      return listSessions(runner, order);
    case 'desk.resume':
      return takeOver(runner, order);
    case 'desk.handoff':
      return handOff(runner, order);
    case 'agent.end':
      runs.cancelIn(order.workspace);
      await pool.end(order.workspace);
      return DONE;
    case 'fork.open':
    case 'fork.review':
    case 'fork.settle':
    case 'fork.remove':
      return doForkJob(order, runner);
    case 'diff':
      if (isFork(order.workspace)) return doForkJob(order, runner);
      return diffWorkspace(service, findWorkspace(service, order.workspace).path, order.against);
    case 'export':
      return exportFile(service, findWorkspace(service, order.workspace).path, order.path, order.confirmed);
    case 'transcribe':
      return transcribe(service, order.file);
    default:
      throw new Error(`${order.type} is no order for the runner`);
  }
}

export const carryOut = (order: Order, runner: Runner) =>
  dispatch(order, runner).catch((error): ResultOf => ({ type: 'failed', text: explain(runner.service, error) }));
