// A preset tells Caraka how to start an agent and how to make it ask. docs/agents.md describes every field.
import { accessSync, constants, existsSync, readdirSync, statSync } from 'node:fs';
import { delimiter, dirname, isAbsolute, join, parse } from 'node:path';
import * as z from 'zod/v4';
import type { Language } from '../base/catalogue.ts';
import { messageOf } from '../base/errors.ts';
import { expandTilde, type Home, packageRoot } from '../base/home.ts';
import { readYaml } from '../config/yaml.ts';
import { Cli, Env, Files, Words } from './cli-route.ts';

/** The value of ACP's `_meta` field, which carries options that are specific to one agent. */
const Meta = z.record(z.string(), z.unknown());

/** Overrides for the route's `env` and `meta`: maps are merged, and any other value is replaced. */
const overlay = { env: Env.optional(), meta: Meta.optional() };

const Acp = z.strictObject({
  command: z.string().min(1),
  args: Words.default([]),
  env: Env.default({}),
  /** The npm package that provides `command`, at the version that the preset was tested with. */
  package: z
    .string()
    .regex(/^(@[\w.-]+\/)?\w[\w.-]*@\d[\w.+-]*$/, 'expected name@version')
    .optional(),
  /** The oldest major version of Node that `command` runs on. */
  node: z.int().positive().optional(),
  asksPermission: z.boolean().default(false),
  /** The agent runs the commands that it does not ask about in its own sandbox, where they can change nothing. */
  confinesCommands: z.boolean().default(false),
  /** Files, in a workspace or under `~/` or `$VARIABLE/`, that can stop the agent from asking despite this preset. */
  overriddenBy: Files.default([]),
  /** The agent can read a credential file without asking, and the preset cannot prevent that. */
  readsCredentials: z.boolean().default(false),
  /** The instruction files whose `@` imports the agent sends to the model without asking. */
  importsFrom: Files.default([]),
  /** The `_meta` of every new, loaded or resumed session. */
  meta: Meta.optional(),
  /** The modes in which the agent asks. Sessions start in the first. */
  modes: z.array(z.string()).default([]),
  /** Interrupt the turn to steer it, because this agent would otherwise see the new text only after the turn. */
  interruptToSteer: z.boolean().default(false),
  /** For an agent that breaks when one process opens a second session. Each session then gets a process of its own. */
  oneSession: z.boolean().default(false),
  /** The tool that begins a plan, and the folder outside the workspace where plans are drafted. Neither gets a card. */
  planning: z.strictObject({ tool: z.string(), folder: z.string().regex(/^~?\/./, 'expected a full path') }).optional(),
  bypass: z.strictObject({ ...overlay, mode: z.string() }).optional(),
  /** What changes for a workspace that sets `projectSettings: true`. */
  projectSettings: z.strictObject({ ...overlay, importsFrom: Files.optional() }).optional(),
  /**
   * The `files` that exist are given to the agent: at the key path `meta` in the session's `_meta`, or else with its
   * first task.
   */
  instructions: z
    .strictObject({ files: z.array(z.string()).min(1), meta: z.array(z.string()).min(1).optional() })
    .optional(),
});

const Keys = z.array(z.string()).default([]);

/** Where an agent's settings hold its deny and ask rules. Keys are dotted paths, such as `permissions.deny`. */
const Restrictions = z.strictObject({
  /** The settings files, in a workspace or under `~/` or `$VARIABLE/`. */
  files: Files,
  /** The keys of lists of rules such as `Read(./notes.txt)`. */
  deny: Keys,
  ask: Keys,
  /** The keys of maps such as `{bash: {"git push *": deny}}`. */
  tables: Keys,
});

export const Preset = z
  .strictObject({
    id: z.string().regex(/^[a-zA-Z0-9][\w.-]{0,31}$/),
    name: z.string().optional(),
    /** How far the real agent has been seen to work. */
    verified: z.enum(['asking', 'handshake', 'docs']).optional(),
    /** A command whose presence on PATH shows that the user has this agent. */
    detect: z.string().optional(),
    /** What the user runs to sign in. */
    signIn: z.string().optional(),
    /** A command that exits 0 only when the user is signed in, for `caraka doctor`. */
    signInCheck: z.array(z.string()).min(1).optional(),
    /** The command that continues `{session}` in a terminal, as a list of arguments. */
    desk: z.array(z.string()).min(1).optional(),
    /** The files and folders of a workspace that the agent takes settings from. Changing one always needs a card. */
    settingsFiles: Files.default([]),
    restrictions: Restrictions.optional(),
    acp: Acp.optional(),
    cli: Cli.optional(),
  })
  .refine(({ acp, cli }) => acp ?? cli, { path: ['acp'], error: 'expected acp, cli or both' })
  .transform((preset) => ({ ...preset, name: preset.name ?? preset.id }));
export type Preset = z.infer<typeof Preset>;

const yamlFilesIn = (folder: string) =>
  (existsSync(folder) ? readdirSync(folder) : [])
    .filter((name) => /^[^.].*\.ya?ml$/.test(name))
    .sort()
    .map((name) => join(folder, name));

/**
 * The bundled presets, then the user's own, which replace those of the same id. `problems` names each bad file.
 * If every id in `needed` is found, the other bundled presets are not read.
 */
export function loadPresets(home: Pick<Home, 'presets'>, language?: Language, needed?: string[]) {
  const bundled = yamlFilesIn(join(packageRoot(), 'presets', 'agents'));
  const own = yamlFilesIn(home.presets);
  const few = needed && readAll([...bundled.filter((file) => needed.includes(parse(file).name)), ...own], language);
  return few && needed.every((id) => few.presets.has(id)) ? few : readAll([...bundled, ...own], language);
}

function readAll(files: string[], language?: Language) {
  const presets = new Map<string, Preset>();
  const problems: string[] = [];
  for (const file of files) {
    try {
      const preset = readYaml(file, Preset, language);
      if (preset) presets.set(preset.id, preset);
    } catch (error) {
      problems.push(messageOf(error));
    }
  }
  return { presets, problems };
}

/** Fills in `{node}`, the Node that runs Caraka, `{caraka}`, the folder that it is installed in, and `{language}`. */
export const fillPlaceholders = (word: string, language: Language = 'en') =>
  word
    .replaceAll('{node}', () => process.execPath)
    .replaceAll('{caraka}', packageRoot)
    .replaceAll('{language}', language);

/**
 * PATH plus Node's own folder, which a service manager's PATH lacks. Relative entries are dropped, since they would
 * resolve inside a repository.
 */
export function searchPath() {
  const folders = [...(process.env.PATH ?? '').split(delimiter), dirname(process.execPath)];
  return [...new Set(folders.filter((folder) => isAbsolute(folder)))].join(delimiter);
}

function isProgram(path: string) {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}

/** The absolute path of a program, if there is one of that name. */
export function findProgram(command: string, path = searchPath()) {
  const candidates = isAbsolute(command) ? [command] : path.split(delimiter).map((folder) => join(folder, command));
  return candidates.find(isProgram);
}

type AgentsHome = Pick<Home, 'agents'>;

/** The route that is tried first. */
export const firstRoute = ({ acp, cli }: Preset) => (acp ?? cli) as NonNullable<typeof acp | typeof cli>;

/** The route's environment variables whose values are strings, not maps. */
export const textVariables = ({ env }: { env: z.infer<typeof Env> }): Record<string, string> =>
  Object.fromEntries(
    Object.entries(env).flatMap(([name, value]) => (typeof value === 'string' ? [[name, value]] : [])),
  );

/** A route's command: the one that Caraka installed for the preset, else the one on PATH. */
export function findCommand(home: AgentsHome, preset: Preset, route = firstRoute(preset)) {
  const installed = join(home.agents, preset.id, 'node_modules', '.bin');
  return findProgram(
    expandTilde(fillPlaceholders(route.command)),
    [installed, textVariables(route).PATH ?? searchPath()].join(delimiter),
  );
}

/** Whether the user has the agent itself, even if its adapter is still to be installed. */
export const isDetected = (preset: Preset) => preset.detect !== undefined && findProgram(preset.detect) !== undefined;
