// One agent's process and the JSON-RPC connection to it. Failures are turned into Problems.

import { setTimeout as sleep } from 'node:timers/promises';
import { type ClientApp, RequestError } from '@agentclientprotocol/sdk';
import { messageOf } from '../../../../shared/base/errors.ts';
import { presetTexts } from '../../../../shared/presets/texts.ts';
import { fieldsOf } from '../../assess/call.ts';
import { LimitReached, NoResponse, Problem } from '../../base/problem.ts';
import type { RunnerService } from '../../process/contain.ts';
import { spawnAgent } from '../../process/spawn.ts';
import { saysLimitIsReached } from '../limit-errors.ts';
import type { AcpSpec } from '../spec.ts';
import { agentTexts } from '../texts.ts';
import { argsAndEnvOf } from './recipe.ts';
import { LineTooLongError, openStream, type TextChunk } from './stream.ts';
import { acpTexts } from './texts.ts';

/** The time limit for every request to the agent, except a prompt. */
const REQUEST_TIMEOUT_MS = 90_000;
/**
 * How long to keep reading after the agent exits. Its last output can come later than the exit, but one of its child
 * processes could keep the pipe open for ever.
 */
const READ_AFTER_EXIT_MS = 200;
/** How long to wait for the exit once the output has ended. The exit status and stderr usually give the cause. */
const EXIT_WAIT_MS = 3000;
const RPC_AUTH_REQUIRED = -32000;

/** The agent replied to a request with a JSON-RPC error. */
export class AgentError extends Problem {
  constructor(
    message: string,
    readonly code: number,
    readonly detail: string,
  ) {
    super(message);
  }
}

export type Connection = ReturnType<typeof connect>;

interface Callbacks {
  onText(chunk: TextChunk): void;
  /** The time at which the usage limit resets, as the agent last reported it. */
  limitResetsAt(): number | undefined;
}

export function connect(service: RunnerService, spec: AcpSpec, app: ClientApp, { onText, limitResetsAt }: Callbacks) {
  const { preset, workspace } = spec;
  const { scrub } = service.scrubber;
  const { language } = service.config;
  const texts = agentTexts[language];
  const { args, env } = argsAndEnvOf(spec, language);
  const child = spawnAgent(service, spec, [spec.command, ...args], env);
  const rpcConnection = app.connect(openStream(child, onText));
  service.log.info('agent started', { workspace: workspace.slug, agent: preset.id });

  void child.exited.then(() => sleep(READ_AFTER_EXIT_MS)).then(() => rpcConnection.close());
  const exitReason = rpcConnection.closed.then(async () => {
    const { reason } = rpcConnection.signal;
    if (reason instanceof Problem) return reason;
    if (reason instanceof LineTooLongError) return new Problem(texts.endlessLine(preset.name), 'interrupted');
    const exitStatus = await Promise.race([child.exited, sleep(EXIT_WAIT_MS, 'EOF', { ref: false })]);
    service.log.warn('agent exited', { workspace: workspace.slug, agent: preset.id, status: exitStatus });
    return new Problem(texts.exited(preset.name, exitStatus, scrub(child.stderrTail())), 'interrupted');
  });

  function endAgent(problem = new Problem(texts.ended(preset.name), 'interrupted')) {
    rpcConnection.close(problem);
    return child.end();
  }

  async function errorToProblem(error: unknown) {
    if (!(error instanceof RequestError)) return rpcConnection.signal.aborted ? exitReason : error;
    if (error.code === RPC_AUTH_REQUIRED && /auth|log.?in|sign.?in|api.?key|credential/i.test(error.message)) {
      // End the agent, because only a new process is sure to notice when the user has signed in.
      void endAgent(new Problem(presetTexts[language].signIn(preset.name, preset.signIn)));
      return exitReason;
    }
    const { details, resetsAt } = fieldsOf(error.data);
    const wholeMessage = [error.message, typeof details === 'string' && details].filter(Boolean).join(': ');
    // JSON-RPC's own name for the error says nothing to a user.
    const detail = scrub(wholeMessage.replace(/^Internal error: /, ''));
    if (saysLimitIsReached(`${detail} ${JSON.stringify(error.data)}`))
      return new LimitReached(texts.refused(preset.name, detail), Date.parse(`${resetsAt}`) || limitResetsAt());
    return new AgentError(texts.refused(preset.name, detail), error.code, detail);
  }

  async function awaitResponse<Response>(request: Promise<Response>) {
    try {
      return await request;
    } catch (error) {
      throw await errorToProblem(error);
    }
  }

  return {
    agent: rpcConnection.agent,
    gone: exitReason,
    end: endAgent,
    /** Waits for the agent's response to a request, with no time limit. */
    awaitResponse,
    /** Awaits a request, and ends the agent if it does not respond in time. */
    awaitWithTimeout<Response>(request: Promise<Response>) {
      const timer = setTimeout(
        () => endAgent(new NoResponse(acpTexts[language].silent(preset.name, REQUEST_TIMEOUT_MS / 1000))),
        REQUEST_TIMEOUT_MS,
      );
      return awaitResponse(request).finally(() => clearTimeout(timer));
    },
    /** Logs the failure of a request or notification whose result nobody awaits. */
    logIfRejected(request: Promise<unknown>) {
      request.catch((error) => {
        if (!rpcConnection.signal.aborted) service.log.warn('agent refused', { error: messageOf(error) });
      });
    },
  };
}
