// Keeps one signal-cli running on the account, and reports its health.
import { ChannelError } from '../../shared/channel-kit/failure.ts';
import { wait } from '../../shared/channel-kit/wait.ts';
import type { Service } from '../../shared/runtime/service.ts';
import type { Account } from './account.ts';
import { type SignalCli, startSignalCli } from './client/client.ts';
import { type Installation, SignalCliEnded } from './client/launch.ts';
import type { Received } from './client/protocol.ts';
import { signalTexts } from './texts.ts';

/** Each start of Java costs seconds of processor time, so the delay grows quickly. */
const FIRST_RESTART_DELAY_MS = 100;
const MAX_RESTART_DELAY_MS = 30_000;
/** A process that has lived this long is restarted without a longer delay. */
const STABLE_AFTER_MS = 10_000;
/** Finds a signal-cli that hangs, or that has lost its account and waits for one more request before it ends. */
const PING_EVERY_MS = 60_000;
const STOP_TIMEOUT_MS = 1500;

export interface Intake {
  checkKeys(cli: SignalCli): void;
  receive(cli: SignalCli, received: Received, done: () => void): void;
}

export type Connection = ReturnType<typeof createConnection>;

export function createConnection(
  { config, report }: Service,
  installation: Installation,
  { number }: Account,
  onResult: (requestId: string, result: unknown) => void,
) {
  const texts = signalTexts[config.language];
  let running: SignalCli | undefined;
  /** Settles when the start that is under way has succeeded or failed. */
  let starting: Promise<unknown> | undefined;

  const reportProblem = (problem?: string) =>
    report({ state: problem ? 'degraded' : 'ready', identity: number, problem });

  async function runOnce(intake: Intake, signal: AbortSignal) {
    const start = startSignalCli({
      ...installation,
      number,
      signal,
      onResult,
      onLocked: () => reportProblem(texts.locked),
      onReceive: (received, done) => intake.receive(cli, received, done),
    });
    starting = start.catch(() => {});
    const cli = await start;
    running = cli;
    reportProblem();
    intake.checkKeys(cli);
    const timer = setInterval(() => {
      cli.call('version', {}).catch(() => {});
      // signal-cli does not tell when it takes over a key from the account's phone.
      intake.checkKeys(cli);
    }, PING_EVERY_MS);
    const ending = await cli.ended;
    clearInterval(timer);
    running = undefined;
    return ending;
  }

  /** Resolves to the problem that only the user can solve, or to undefined once `signal` has aborted. */
  async function keepRunning(intake: Intake, signal: AbortSignal) {
    for (let delayMs = FIRST_RESTART_DELAY_MS; ; delayMs = Math.min(delayMs * 2, MAX_RESTART_DELAY_MS)) {
      const startedAt = performance.now();
      const ending = await runOnce(intake, signal).catch((error) => {
        if (error instanceof SignalCliEnded) return error;
        throw error;
      });
      if (signal.aborted) return undefined;
      if (ending.reason !== 'other') return texts.stopped[ending.reason](ending.message);
      reportProblem(texts.restarting(ending.message));
      if (performance.now() - startedAt > STABLE_AFTER_MS) delayMs = FIRST_RESTART_DELAY_MS;
      await wait(delayMs, signal);
    }
  }

  return {
    keepRunning,
    /** The running signal-cli, after waiting for one that is starting. */
    async current() {
      await starting;
      if (!running) throw new ChannelError({ kind: 'unreachable' }, 'signal-cli is not running');
      return running;
    },
    /** Only a send shows whether signal-cli reaches the server, and is allowed to write. */
    noteSend(problem?: string) {
      if (running) reportProblem(problem);
    },
    stop: async () => running?.stop(STOP_TIMEOUT_MS),
  };
}
