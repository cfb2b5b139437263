// Decides whether an agent can have the sandbox that the gateway asks for, and creates that sandbox.
import type { Preset } from '../../../shared/presets/presets.ts';
import type { Route } from '../../../shared/presets/routes.ts';
import { probeNamespaces, sandboxProblem } from '../../../shared/presets/sandbox.ts';
import { sandboxTexts } from '../../../shared/presets/sandbox-texts.ts';
import type { SandboxOptions } from '../../../shared/wire/sandbox.ts';
import type { RunnerService } from '../process/contain.ts';
import type { Checkout } from '../workspaces/find.ts';
import { type PlantedFile, setAsideAfterCrash } from './planted.ts';
import { baselineFileOf, removeLeftovers, slugsWithSandboxFolder } from './private-folders.ts';
import { Sandbox } from './sandbox.ts';

/** The parts of an agent's spec that its sandbox depends on. */
interface SandboxedAgentSpec {
  preset: Preset;
  route: Route;
  command: string;
  workspace: Checkout;
  bypass: boolean;
}

export class Sandboxes {
  /** The result of trying bubblewrap. It is kept, because starting a process would delay each run. */
  private probeResult?: { error?: string };

  /** The planted files that the chat has not been told about, by checkout. Kept here to survive an agent's restart. */
  private readonly unreportedFiles = new Map<string, PlantedFile[]>();
  private readonly cleanedUp: Promise<unknown>;

  constructor(private readonly service: RunnerService) {
    this.cleanedUp = Promise.all(slugsWithSandboxFolder(service.home).map((slug) => this.cleanUpAfterCrash(slug)));
  }

  /** Why the agent's sandbox would not work and how to mend it, as markdown. Undefined if it would work. */
  problemOf({ preset, route, command, workspace }: SandboxedAgentSpec) {
    const { config, containment } = this.service;
    const settings = {
      containment: containment.state === 'on',
      driver: workspace.driver,
      path: workspace.path,
      command,
    };
    const problem = sandboxProblem(preset, settings, config.language, (isContained) => {
      this.probeResult ??= { error: probeNamespaces(isContained) };
      return this.probeResult.error;
    });
    return problem ?? (route === 'cli' ? sandboxTexts[config.language].cliFallback(preset.name) : undefined);
  }

  /** Returns the requested sandbox options, or undefined if the agent must run without a sandbox. */
  wishIfPossible(agent: SandboxedAgentSpec, wish?: SandboxOptions) {
    return wish && !agent.bypass && !this.problemOf(agent) ? wish : undefined;
  }

  create(agent: SandboxedAgentSpec, requestedOptions?: SandboxOptions): Sandbox | undefined {
    const wish = this.wishIfPossible(agent, requestedOptions);
    const section = agent.preset.acp?.sandbox;
    if (!wish || !section) return undefined;
    const unreportedFiles = this.unreportedFilesIn(agent.workspace.slug);
    return new Sandbox(this.service, { ...agent, section, wish }, this.cleanedUp, unreportedFiles);
  }

  private unreportedFilesIn(slug: string) {
    const files = this.unreportedFiles.get(slug) ?? [];
    this.unreportedFiles.set(slug, files);
    return files;
  }

  private async cleanUpAfterCrash(slug: string) {
    const { service } = this;
    try {
      const plantedFiles = await setAsideAfterCrash(service, baselineFileOf(service.home, slug));
      this.unreportedFilesIn(slug).push(...plantedFiles);
    } catch (error) {
      service.log.warn('planted files not searched for', { workspace: slug, error });
    }
    await removeLeftovers(service, slug);
  }
}
