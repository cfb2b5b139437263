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

/** What runs only with the operator's grant. */
export interface Code {
  hooks: Hook[];
  servers: Record<string, unknown>;
  helpers: Record<string, unknown>;
}

export interface SetupSite {
  path: string;
  projectSettings: boolean;
  isSandboxed: boolean;
}

/** A file that is missing or broken sets up nothing. */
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

export function findSetup(section: SetupSection, { path, projectSettings, isSandboxed }: SetupSite) {
  const [userFile] = section.userFiles.flatMap((name) => userLevelPaths(name) ?? []);
  const projectFiles = section.projectFiles.map((name) => readSettings(join(path, name)));
  const [userEntries, projectEntries] = [hooksIn(readSettings(userFile)), projectFiles.flatMap(hooksIn)];
  const runnable = (entries: typeof userEntries) => entries.flatMap(({ hook }) => hook ?? []);
  const isLoadedByAgent = projectSettings && !isSandboxed;
  const helpers = projectFiles.flatMap(Object.entries).filter(([key]) => section.helpers.includes(key));
  const code: Code = {
    // In a sandboxed workspace even the user's own hook could run, unconfined, a file that the agent has just edited.
    hooks: runnable(isSandboxed ? [...userEntries, ...projectEntries] : projectEntries),
    servers: isLoadedByAgent ? {} : Fields.parse(readSettings(join(path, section.serverFile)).mcpServers),
    helpers: isLoadedByAgent ? {} : Object.fromEntries(helpers),
  };
  return {
    code,
    /** The hooks that run with no grant. */
    ownHooks: isSandboxed ? [] : runnable(userEntries),
    /** Every hook's event. `hook` is unset if Caraka never runs it. */
    entries: [...userEntries, ...projectEntries],
  };
}

export const countCode = ({ hooks, servers, helpers }: Code) => ({
  hooks: hooks.length,
  servers: Object.keys(servers).length,
  helpers: Object.keys(helpers).length,
});
export type CodeCounts = ReturnType<typeof countCode>;

export const hasCode = (code: Code) => Object.values(countCode(code)).some(Boolean);
