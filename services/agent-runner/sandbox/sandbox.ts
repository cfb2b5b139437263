// An agent's own sandbox in one checkout, from the agent's start to its end. docs/sandbox.md says what it confines.
import { isDeepStrictEqual } from 'node:util';
import { removeFolder } from '../../../shared/base/remove-folder.ts';
import { BrokenSettings } from '../../../shared/presets/restrictions.ts';
import type { SandboxSection } from '../../../shared/presets/sandbox-section.ts';
import { presetTexts } from '../../../shared/presets/texts.ts';
import type { Service } from '../../../shared/runtime/service.ts';
import { fieldsOf, type ToolCall } from '../assess/call.ts';
import { Problem } from '../base/problem.ts';
import { type PlantedFile, PlantedFileGuard } from './planted.ts';
import { baselineFileOf, isCacheFull, removeLeftovers } from './private-folders.ts';
import { type CopiedSettings, copySettings } from './settings.ts';
import { makeSetup, type SandboxRequest, type Setup } from './setup.ts';
import { exists, isMountedAnywhere, removeStandIns } from './stand-ins.ts';
import { describePlanted } from './texts.ts';

const CACHE_CHECK_INTERVAL_MS = 60 * 60_000;

/**
 * What the sandbox does with a call. `confined`: the call is a command that runs inside. `leaves`: it is a command that
 * asks to run outside. `host`: a sandboxed command wants to reach that host. `unconfined`: it is any other tool.
 */
type CallPlacement = 'confined' | 'leaves' | 'unconfined' | { host: string };

/** Tells where a tool call would run, such as inside or outside the sandbox, from the tool's name and input. */
export function placeOf({ tools, fields, leaveField, hostRequest }: SandboxSection, call: ToolCall): CallPlacement {
  const input = fieldsOf(call.rawInput);
  const host = hostRequest && call.name === hostRequest.tool && input[hostRequest.field];
  if (typeof host === 'string') return { host };
  if (!tools.includes(call.name ?? '') || typeof input.command !== 'string') return 'unconfined';
  const { [leaveField]: asksToLeaveSandbox = false, ...otherFields } = input;
  if (asksToLeaveSandbox !== false) return 'leaves';
  return Object.keys(otherFields).every((field) => fields.includes(field)) ? 'confined' : 'unconfined';
}

export class Sandbox {
  /** The rules and folders that the agent's sandbox uses. Set by `open()` and cleared by `close()`. */
  setup?: Setup;
  /** Finds the hooks and tool settings that sandboxed commands plant. Set by `open()`. */
  guard?: PlantedFileGuard;
  /** How many sandboxed commands have been allowed. */
  commandCount = 0;
  /** Whether the agent has started a command in the background. */
  private hasUsedBackground = false;
  private settings?: CopiedSettings;
  private cacheCheckedAt = 0;
  private hasFullCache = false;
  private isKnownOutdated = false;

  constructor(
    private readonly service: Service,
    private readonly request: SandboxRequest,
    /** Resolves once the files left by an earlier runner's sandboxes have been removed. */
    private readonly cleanedUp: Promise<unknown>,
    private readonly unreportedFiles: PlantedFile[],
  ) {}

  /** The sandbox options that the gateway asked for when the agent started. */
  get wish() {
    return this.request.wish;
  }

  get leaveField() {
    return this.request.section.leaveField;
  }

  placeOf = (call: ToolCall) => placeOf(this.request.section, call);

  /**
   * Builds the sandbox's setup. Call this after the checkout's previous agent has ended, and before the new one starts.
   */
  async open() {
    await this.cleanedUp;
    this.settings = this.readSettings();
    this.setup = await makeSetup(this.service, this.request, this.settings);
    const baselineFile = baselineFileOf(this.service.home, this.request.workspace.slug);
    this.guard = new PlantedFileGuard(this.setup.obeyedFiles, baselineFile, (plantedFiles) =>
      this.unreportedFiles.push(...plantedFiles),
    );
  }

  /** Records that a sandboxed command is about to run. Resolves once the planted-file guard is ready for it. */
  async beforeCommand(call: ToolCall) {
    const input = fieldsOf(call.rawInput);
    this.commandCount++;
    this.hasUsedBackground ||= this.request.section.backgroundFields.some((field) => input[field]);
    await this.guard?.beforeCommand();
  }

  /**
   * Whether a sandboxed command may still be running. Only Linux can tell, so elsewhere this is true once any command
   * has been started in the background.
   */
  async mayCommandBeRunning() {
    return process.platform === 'linux'
      ? this.commandCount > 0 && this.hasLiveCommandProcess()
      : this.hasUsedBackground;
  }

  beginTurn() {
    this.guard?.beginTurn().catch(this.logFailedSearch);
  }

  async endTurn() {
    await this.guard?.endTurn(this.hasLiveCommandProcess).catch(this.logFailedSearch);
  }

  /** Names the planted files that the chat has not been told about, as markdown. Empty if there are none. */
  describePlanted = () => describePlanted(this.unreportedFiles, this.service.config.language, this.service.scrubber);

  markPlantedAsReported() {
    this.unreportedFiles.length = 0;
  }

  /** Whether the agent must restart to get a new setup, because the settings or the files to guard have changed. */
  isOutdated() {
    const { setup } = this;
    if (!setup) return false;
    this.isKnownOutdated ||=
      this.hasFullCache || !isDeepStrictEqual(this.settings, this.readSettings()) || setup.isOutdated();
    return this.isKnownOutdated;
  }

  /** Cleans up between turns: removes stand-ins unless a background command still runs, and checks the cache's size. */
  async tidy(isIdle: () => boolean) {
    const { setup } = this;
    if (!setup) return;
    // A turn that failed or was cancelled has not called `endTurn()` yet.
    await this.endTurn();
    try {
      if (setup.standIns.some(exists) && !(await this.hasLiveCommandProcess()) && isIdle())
        removeStandIns(setup.standIns);
      if (Date.now() - this.cacheCheckedAt < CACHE_CHECK_INTERVAL_MS) return;
      this.cacheCheckedAt = Date.now();
      this.hasFullCache = await isCacheFull(setup.cacheFolder);
    } catch (error) {
      this.service.log.warn('sandbox not tidied', { error });
    }
  }

  /** Sets aside planted files and removes the sandbox's temporary files. Call this once the agent has ended. */
  async close() {
    const { service, setup } = this;
    this.setup = undefined;
    await this.endTurn();
    await removeLeftovers(service, this.request.workspace.slug);
    if (setup && this.hasFullCache)
      await removeFolder(setup.cacheFolder).catch((error) => service.log.warn('cache not emptied', { error }));
  }

  private hasLiveCommandProcess = async () => this.setup !== undefined && isMountedAnywhere(this.setup.temp);

  private logFailedSearch = (error: unknown) => this.service.log.warn('planted files not searched for', { error });

  private readSettings() {
    const { section, workspace, preset } = this.request;
    try {
      return copySettings(section.settings, workspace);
    } catch (error) {
      if (!(error instanceof BrokenSettings)) throw error;
      throw new Problem(presetTexts[this.service.config.language].brokenSettings(preset.name, error.file));
    }
  }
}
