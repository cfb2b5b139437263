// Finds the hooks, MCP servers and helpers that the user and a repository have set up for an agent.
import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod/v4';
import { parseJsonc } from '../base/jsonc.ts';
import { isFile, userLevelPaths } from './overrides.ts';
import type { SetupSection } from './setup-section.ts';

const MAX_SETTINGS_BYTES = 1024 * 1024;
/** The events whose hooks Caraka runs. The agent runs none, since its hooks can approve or rewrite a call. */
const HOOK_EVENTS = ['UserPromptSubmit', 'PreToolUse', 'PostToolUse'];

const Fields = z.record(z.string(), z.unknown()).catch({});
const HookGroups = z.array(z.object({ matcher: z.string().default(''), hooks: z.array(z.unknown()) })).catch([]);
const CommandHook = z.object({
  type: z.literal('command'),
  command: z.string(),
  args: z.array(z.string()).optional(),
  /** A rule such as `Bash(git commit *)` that narrows the matcher. */
  if: z.string().optional(),
  /** In seconds. */
  timeout: z.number().positive().optional(),
  /** With `block`, a crash or a timeout counts as a refusal. */
  onFailure: z.string().optional(),
  /** Whether nothing waits for the hook or reads its answer. */
  async: z.boolean().optional(),
});
export type Hook = z.infer<typeof CommandHook> & { event: string; matcher: string };

/** The hooks, MCP servers and helper commands that may run only once the operator has turned them on. */
export interface SetupCode {
  hooks: Hook[];
  servers: Record<string, unknown>;
  helpers: Record<string, unknown>;
}

export interface SetupSite {
  path: string;
  projectSettings: boolean;
  isSandboxed: boolean;
}

/** Reads a JSON settings file. Returns `{}` if it is missing, too large or broken. */
function readSettings(file: string | undefined) {
  try {
    if (!file || !isFile(file) || statSync(file).size > MAX_SETTINGS_BYTES) return {};
    return Fields.parse(parseJsonc(readFileSync(file, 'utf8')));
  } catch {
    return {};
  }
}

function hooksIn(settings: Record<string, unknown>) {
  const entries = Object.entries(settings.disableAllHooks ? {} : Fields.parse(settings.hooks));
  return entries.flatMap(([event, groups]) =>
    HookGroups.parse(groups).flatMap(({ matcher, hooks }) =>
      hooks.map((entry) => {
        const { data } = CommandHook.safeParse(entry);
        return { event, hook: data && HOOK_EVENTS.includes(event) ? { ...data, event, matcher } : undefined };
      }),
    ),
  );
}

export function findHooksAndServers(section: SetupSection, { path, projectSettings, isSandboxed }: SetupSite) {
  const [userFile] = section.userFiles.flatMap((name) => userLevelPaths(name) ?? []);
  const projectFiles = section.projectFiles.map((name) => readSettings(join(path, name)));
  const [userEntries, projectEntries] = [hooksIn(readSettings(userFile)), projectFiles.flatMap(hooksIn)];
  const runnableHooksIn = (entries: typeof userEntries) => entries.flatMap(({ hook }) => hook ?? []);
  const isLoadedByAgent = projectSettings && !isSandboxed;
  const helpers = projectFiles.flatMap(Object.entries).filter(([key]) => section.helpers.includes(key));
  const code: SetupCode = {
    // With the sandbox on, the user's own hooks need a grant too. They run outside it, and could execute a file that
    // the agent has just edited.
    hooks: runnableHooksIn(isSandboxed ? [...userEntries, ...projectEntries] : projectEntries),
    servers: isLoadedByAgent ? {} : Fields.parse(readSettings(join(path, section.serverFile)).mcpServers),
    helpers: isLoadedByAgent ? {} : Object.fromEntries(helpers),
  };
  return {
    code,
    /** The hooks that run with no grant. */
    ownHooks: isSandboxed ? [] : runnableHooksIn(userEntries),
    /** One entry for each hook in the settings. `hook` is unset for a kind of hook that Caraka does not run. */
    entries: [...userEntries, ...projectEntries],
  };
}

export const countCode = ({ hooks, servers, helpers }: SetupCode) => ({
  hooks: hooks.length,
  servers: Object.keys(servers).length,
  helpers: Object.keys(helpers).length,
});
export type CodeCounts = ReturnType<typeof countCode>;

export const hasCode = (code: SetupCode) => Object.values(countCode(code)).some(Boolean);
