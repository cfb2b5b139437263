// One session of a CLI agent: a process for each turn, tied to the last by the agent's own id.
import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { paragraphs } from '../../../../shared/markdown/write.ts';
import { presetTexts } from '../../../../shared/presets/texts.ts';
import { Problem } from '../../base/problem.ts';
import type { RunnerService } from '../../process/contain.ts';
import { type AgentProcess, spawnAgent } from '../../process/spawn.ts';
import { isSafeId, type Listener, type Session, UNKNOWN_SESSION } from '../agent.ts';
import { ImportGuard } from '../imports.ts';
import { defuse } from '../mentions.ts';
import type { CliSite } from '../spec.ts';
import { agentTexts } from '../texts.ts';
import { invocationOf } from './invocation.ts';
import { createReader } from './reader.ts';
import { Relay } from './relay.ts';
import { cliTexts } from './texts.ts';

/** A process that left the agent's tree can hold its output open. */
const DRAIN_MS = 500;
const SIGNED_OUT = /\b401\b|not (logged|signed) in|api.?key|authenticat|\/login/i;

/** A sandbox reports a signal as an exit code, as a shell does. */
const wasKilled = (status: string) => /^(SIG|137$|143$)/.test(status);

export class CliSession implements Session {
  listener?: Listener;
  readonly takesImages = false;
  private child?: AgentProcess;
  private cancelled = false;
  private readonly imports: ImportGuard;

  constructor(
    private readonly service: RunnerService,
    private readonly site: CliSite,
    public id: string | undefined,
  ) {
    this.imports = new ImportGuard(site, service.config.language);
  }

  configure = async () => {};
  steer = async () => false;
  info = () => ({});

  async prompt(texts: string[]) {
    const prompt = defuse(texts.join('\n\n'), this.site.workspace.path, this.site.preset.cli);
    this.cancelled = false;
    if (!(await this.imports.beforePrompt(this.listener?.current())) || this.cancelled) return { cancelled: true };
    const resumed = this.id !== undefined && isSafeId(this.id);
    let ending = await this.runOnce(prompt, resumed);
    // It has done nothing yet, so nothing is done twice.
    if (resumed && ending.isForgotten && !this.cancelled) ending = await this.runOnce(prompt, false);
    if (ending.problem && !this.cancelled) throw ending.problem;
    return { cancelled: this.cancelled };
  }

  cancel() {
    void this.close();
  }

  async close() {
    this.cancelled = true;
    await this.child?.end();
    return true;
  }

  private async runOnce(prompt: string, resumed: boolean) {
    const { service, site } = this;
    const { cli } = site.preset;
    const id = (resumed && this.id) || randomUUID();
    const { argv, env, input, cleanUp } = invocationOf(service, site, prompt, { id, resumed });
    const child = spawnAgent(service, site, argv, env);
    this.child = child;
    // An agent may exit before it has read its input.
    child.stdin.on('error', () => {}).end(input);

    let lost = !resumed && this.id !== undefined;
    const name = (given: string) => {
      if (!cli.resume || given === this.id || !isSafeId(given)) return;
      this.id = given;
      this.listener?.named(given, lost);
      lost = false;
    };
    // An agent that cannot find a session may report a new id as it gives up.
    let latest: string | undefined;
    const relay = new Relay(this.listener?.current(), (given) => {
      latest = given;
      if (!resumed) name(given);
    });
    const status = await this.read(child, relay).finally(cleanUp);
    if (relay.hasWorked || (status === '0' && !relay.error))
      name(latest ?? (cli.read.some((rule) => rule.session) ? '' : id));
    return this.judge(status, relay, child.lastWords());
  }

  /** Resolves with the exit status, once the output has ended and nothing that the agent started is left. */
  private async read(child: AgentProcess, relay: Relay) {
    const { preset } = this.site;
    const reader = createReader(preset.cli);
    const over = child.exited.then(child.end);
    void over.then(() => sleep(DRAIN_MS)).then(() => child.stdout.destroy());
    try {
      for await (const piece of child.stdout.setEncoding('utf8'))
        for (const event of reader.push(piece)) relay.take(event);
    } catch (error) {
      if (error instanceof RangeError) {
        await child.end();
        throw new Problem(agentTexts[this.service.config.language].endlessLine(preset.name), 'interrupted');
      }
    }
    for (const event of reader.end()) relay.take(event);
    relay.finish();
    await over;
    return child.exited;
  }

  private judge(status: string, relay: Relay, lastWords: string) {
    const { config, scrubber } = this.service;
    const texts = agentTexts[config.language];
    const { name, signIn, cli } = this.site.preset;
    const words = scrubber.scrub(relay.error ?? (lastWords || relay.noise));
    if (status === '0' && !relay.error) {
      const unread = cli.output !== 'text' && !relay.isUnderstood;
      return { problem: unread ? new Problem(cliTexts[config.language].unreadable(name, words)) : undefined };
    }
    const what = relay.error ? texts.refused(name, words) : texts.exited(name, status, words);
    return {
      isForgotten: !relay.hasWorked && UNKNOWN_SESSION.test(`${words}\n${lastWords}`),
      problem: new Problem(
        paragraphs(what, SIGNED_OUT.test(words) && presetTexts[config.language].signIn(name, signIn)),
        wasKilled(status) ? 'interrupted' : 'failed',
      ),
    };
  }
}
