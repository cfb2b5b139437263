// One agent's process and the JSON-RPC connection to it. Whatever goes wrong comes out as a Problem.
import { setTimeout as sleep } from 'node:timers/promises';
import { type ClientApp, RequestError } from '@agentclientprotocol/sdk';
import { messageOf } from '../../../../shared/base/errors.ts';
import { presetTexts } from '../../../../shared/presets/texts.ts';
import { Problem, Silence } from '../../base/problem.ts';
import type { RunnerService } from '../../process/contain.ts';
import { spawnAgent } from '../../process/spawn.ts';
import type { AcpSite } from '../spec.ts';
import { agentTexts } from '../texts.ts';
import { launchOf } from './recipe.ts';
import { EndlessLine, openStream, type TextChunk } from './stream.ts';
import { acpTexts } from './texts.ts';

/** For every request but a prompt. */
const PATIENCE_MS = 90_000;
/** An agent's exit and the end of its output come in either order, and a child of its own can hold the pipe open. */
const EXIT_SKEW_MS = 200;
/** An agent whose output has ended is nearly always exiting, and its status and last words say why. */
const EXIT_WAIT_MS = 3000;
const AUTH_REQUIRED = -32000;

/** The agent answered, with an error. */
export class Refusal extends Problem {
  constructor(
    message: string,
    readonly code: number,
    readonly detail: string,
  ) {
    super(message);
  }
}

export type Connection = ReturnType<typeof connect>;

export function connect(service: RunnerService, site: AcpSite, app: ClientApp, onText: (chunk: TextChunk) => void) {
  const { preset, workspace } = site;
  const { scrub } = service.scrubber;
  const { language } = service.config;
  const texts = agentTexts[language];
  const { args, env } = launchOf(site, language);
  const child = spawnAgent(service, site, [site.command, ...args], env);
  const rpc = app.connect(openStream(child, onText));
  service.log.info('agent started', { workspace: workspace.slug, agent: preset.id });

  void child.exited.then(() => sleep(EXIT_SKEW_MS)).then(() => rpc.close());
  const gone = rpc.closed.then(async () => {
    const { reason } = rpc.signal;
    if (reason instanceof Problem) return reason;
    if (reason instanceof EndlessLine) return new Problem(texts.endlessLine(preset.name), 'interrupted');
    const status = await Promise.race([child.exited, sleep(EXIT_WAIT_MS, 'EOF', { ref: false })]);
    service.log.warn('agent exited', { workspace: workspace.slug, agent: preset.id, status });
    return new Problem(texts.exited(preset.name, status, scrub(child.lastWords())), 'interrupted');
  });

  function end(problem = new Problem(texts.ended(preset.name), 'interrupted')) {
    rpc.close(problem);
    return child.end();
  }

  async function toProblem(error: unknown) {
    if (!(error instanceof RequestError)) return rpc.signal.aborted ? gone : error;
    if (error.code === AUTH_REQUIRED && /auth|log.?in|sign.?in|api.?key|credential/i.test(error.message)) {
      // Only a new process is sure to see the new sign-in.
      void end(new Problem(presetTexts[language].signIn(preset.name, preset.signIn)));
      return gone;
    }
    const { details } = (error.data ?? {}) as { details?: unknown };
    const detail = scrub([error.message, typeof details === 'string' && details].filter(Boolean).join(': '));
    return new Refusal(texts.refused(preset.name, detail), error.code, detail);
  }

  async function guard<Response>(request: Promise<Response>) {
    try {
      return await request;
    } catch (error) {
      throw await toProblem(error);
    }
  }

  return {
    agent: rpc.agent,
    gone,
    end,
    /** Awaits a request for as long as it takes. */
    guard,
    /** Awaits a request, and ends an agent that leaves it unanswered. */
    promptly<Response>(request: Promise<Response>) {
      const timer = setTimeout(
        () => end(new Silence(acpTexts[language].silent(preset.name, PATIENCE_MS / 1000))),
        PATIENCE_MS,
      );
      return guard(request).finally(() => clearTimeout(timer));
    },
    /** For what needs no answer. */
    forget(sent: Promise<unknown>) {
      sent.catch((error) => rpc.signal.aborted || service.log.warn('agent refused', { error: messageOf(error) }));
    },
  };
}
