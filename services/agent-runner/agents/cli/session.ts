// One session of a CLI agent. Each turn is a new process, which resumes the session by the agent's own id.
import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { paragraphs } from '../../../../shared/markdown/write.ts';
import { presetTexts } from '../../../../shared/presets/texts.ts';
import { LimitReached, Problem } from '../../base/problem.ts';
import type { RunnerService } from '../../process/contain.ts';
import { type AgentProcess, spawnAgent } from '../../process/spawn.ts';
import { isSafeId, type Session, type SessionListener, UNKNOWN_SESSION_MESSAGE } from '../agent.ts';
import { ImportGuard } from '../imports.ts';
import { saysLimitIsReached } from '../limit-errors.ts';
import { defuseMentions } from '../mentions.ts';
import type { CliSpec } from '../spec.ts';
import { agentTexts } from '../texts.ts';
import { buildInvocation } from './invocation.ts';
import { createReader } from './reader.ts';
import { EventRelay } from './relay.ts';
import { cliTexts } from './texts.ts';

/** How long to keep reading after the agent has ended. A daemon that it started can keep its stdout open. */
const READ_AFTER_EXIT_MS = 500;
const SIGNED_OUT_MESSAGE = /\b401\b|not (logged|signed) in|api.?key|authenticat|\/login/i;

/** Whether a signal ended the process. Under containment, SIGKILL shows as exit code 137 and SIGTERM as 143. */
const wasKilled = (status: string) => /^(SIG|137$|143$)/.test(status);

export class CliSession implements Session {
  listener?: SessionListener;
  readonly takesImages = false;
  private child?: AgentProcess;
  private isCancelled = false;
  private readonly imports: ImportGuard;

  constructor(
    private readonly service: RunnerService,
    private readonly spec: CliSpec,
    public id: string | undefined,
  ) {
    this.imports = new ImportGuard(spec, service.config.language);
  }

  configure = async () => {};
  steer = async () => false;
  info = () => ({});

  async prompt(texts: string[]) {
    const prompt = defuseMentions(texts.join('\n\n'), this.spec.workspace.path, this.spec.preset.cli);
    this.isCancelled = false;
    if (!(await this.imports.beforePrompt(this.listener?.current())) || this.isCancelled) return { cancelled: true };
    const isResuming = this.id !== undefined && isSafeId(this.id);
    let attemptResult = await this.runOnce(prompt, isResuming);
    // If the agent could not find the session to resume, run the prompt again in a new session. The first attempt did
    // no work, so nothing runs twice.
    if (isResuming && attemptResult.isUnknownSession && !this.isCancelled)
      attemptResult = await this.runOnce(prompt, false);
    if (attemptResult.problem && !this.isCancelled) throw attemptResult.problem;
    return { cancelled: this.isCancelled };
  }

  cancel() {
    void this.close();
  }

  async close() {
    this.isCancelled = true;
    await this.child?.end();
    return true;
  }

  private async runOnce(prompt: string, isResuming: boolean) {
    const { service, spec } = this;
    const { cli } = spec.preset;
    const id = (isResuming && this.id) || randomUUID();
    const { argv, env, input, cleanUp } = buildInvocation(service, spec, prompt, { id, resumed: isResuming });
    const child = spawnAgent(service, spec, argv, env);
    this.child = child;
    // An agent may exit before it has read its input.
    child.stdin.on('error', () => {}).end(input);

    let wasPreviousIdLost = !isResuming && this.id !== undefined;
    const adoptSessionId = (newSessionId: string) => {
      if (!cli.resume || newSessionId === this.id || !isSafeId(newSessionId)) return;
      this.id = newSessionId;
      this.listener?.onSessionId(newSessionId, wasPreviousIdLost);
      wasPreviousIdLost = false;
    };
    // An agent that fails to resume may print a new session id as it exits. So when resuming, adopt the reported id
    // only after the agent has done some work or exited cleanly.
    let reportedId: string | undefined;
    const relay = new EventRelay(this.listener?.current(), (newSessionId) => {
      reportedId = newSessionId;
      if (!isResuming) adoptSessionId(newSessionId);
    });
    const exitStatus = await this.relayOutputUntilExit(child, relay).finally(cleanUp);
    // If the preset has a rule that reads the session id from the output, use that id. Otherwise use the id that Caraka
    // passed to the agent.
    const finalId = cli.read.some((rule) => rule.session) ? reportedId : id;
    if (finalId && (relay.hasWorked || (exitStatus === '0' && !relay.error))) adoptSessionId(finalId);
    return this.interpretExit(exitStatus, relay, child.stderrTail());
  }

  /** Resolves with the exit status, once the output has ended and nothing that the agent started is left. */
  private async relayOutputUntilExit(child: AgentProcess, relay: EventRelay) {
    const { preset } = this.spec;
    const reader = createReader(preset.cli);
    const processTreeEnded = child.exited.then(child.end);
    void processTreeEnded.then(() => sleep(READ_AFTER_EXIT_MS)).then(() => child.stdout.destroy());
    try {
      for await (const piece of child.stdout.setEncoding('utf8'))
        for (const event of reader.push(piece)) relay.handle(event);
    } catch (error) {
      if (error instanceof RangeError) {
        await child.end();
        throw new Problem(agentTexts[this.service.config.language].endlessLine(preset.name), 'interrupted');
      }
    }
    for (const event of reader.end()) relay.handle(event);
    relay.finish();
    await processTreeEnded;
    return child.exited;
  }

  private interpretExit(status: string, relay: EventRelay, stderrTail: string) {
    const { config, scrubber } = this.service;
    const texts = agentTexts[config.language];
    const { name, signIn, cli } = this.spec.preset;
    const output = scrubber.scrub(relay.error ?? (stderrTail || relay.lastNonJsonLine));
    if (status === '0' && !relay.error) {
      const isUnreadable = cli.output !== 'text' && !relay.hasMatchedRule;
      return { problem: isUnreadable ? new Problem(cliTexts[config.language].unreadable(name, output)) : undefined };
    }
    const message = relay.error ? texts.refused(name, output) : texts.exited(name, status, output);
    // Check only the last line for a usage limit. An earlier line may report one from which the agent recovered.
    const finalError = relay.error ?? output.trimEnd().split('\n').at(-1) ?? '';
    if (!wasKilled(status) && saysLimitIsReached(finalError)) return { problem: new LimitReached(message) };
    return {
      isUnknownSession: !relay.hasWorked && UNKNOWN_SESSION_MESSAGE.test(`${output}\n${stderrTail}`),
      problem: new Problem(
        paragraphs(message, SIGNED_OUT_MESSAGE.test(output) && presetTexts[config.language].signIn(name, signIn)),
        wasKilled(status) ? 'interrupted' : 'failed',
      ),
    };
  }
}
