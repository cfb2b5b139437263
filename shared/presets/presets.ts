// A preset tells Caraka how to start an agent and how to make it ask. docs/agents.md describes every field.
import { accessSync, constants, existsSync, readdirSync, statSync } from 'node:fs';
import { delimiter, dirname, isAbsolute, join, parse } from 'node:path';
import * as z from 'zod/v4';
import type { Language } from '../base/catalogue.ts';
import { messageOf } from '../base/errors.ts';
import { expandTilde, type Home, packageRoot } from '../base/home.ts';
import { parseYaml, readYamlText } from '../config/yaml.ts';
import {
  AcpMetaField,
  ArgumentList,
  CliRoute,
  Conditions,
  DottedPath,
  EnvironmentVariables,
  FileList,
} from './cli-route.ts';
import { SandboxSection } from './sandbox-section.ts';
import { SetupSection } from './setup-section.ts';

/** The schema fields that override a route's `env` and `meta`. Maps are merged, and any other value is replaced. */
const overrideFields = { env: EnvironmentVariables.optional(), meta: AcpMetaField.optional() };

/**
 * Rules for reading an agent's custom notifications, which report events that ACP has no message for. They work like
 * the rules in `cli.read`.
 */
const Reports = z.strictObject({
  /** The notification's method. Its parameters must have a `sessionId`. */
  method: z.string().startsWith('_'),
  /** The whole list of the session's background jobs, each time that it changes. */
  jobs: z.strictObject({ when: Conditions, titles: DottedPath }).optional(),
  /** A request to the model failed with this HTTP status, and is tried again. */
  retry: z.strictObject({ when: Conditions, status: DottedPath, attempt: DottedPath }).optional(),
  /** The usage limit is near. `used` is a fraction, and `resetsAt` is in seconds since 1970. */
  nearLimit: z.strictObject({ when: Conditions, used: DottedPath, resetsAt: DottedPath }).optional(),
  /** The usage limit is reached. The error that ends the turn may not say when it resets. */
  atLimit: z.strictObject({ when: Conditions, resetsAt: DottedPath }).optional(),
});

const AcpRoute = z.strictObject({
  command: z.string().min(1),
  args: ArgumentList.default([]),
  env: EnvironmentVariables.default({}),
  /** The npm package that provides `command`, at the version that the preset was tested with. */
  package: z
    .string()
    .regex(/^(@[\w.-]+\/)?\w[\w.-]*@\d[\w.+-]*$/, 'expected name@version')
    .optional(),
  /** The oldest major version of Node that `command` runs on. */
  node: z.int().positive().optional(),
  asksPermission: z.boolean().default(false),
  /**
   * Whether the agent has a sandbox of its own, which stops commands that it runs without asking from changing
   * anything.
   */
  confinesCommands: z.boolean().default(false),
  /**
   * Settings files that can stop the agent from asking for permission, despite this preset. A path is relative to the
   * workspace, unless it starts with `~/` or `$VARIABLE/`.
   */
  overriddenBy: FileList.default([]),
  /** Whether the agent can read credential files without asking, in a way that the preset cannot prevent. */
  readsCredentials: z.boolean().default(false),
  /**
   * Instruction files, such as CLAUDE.md, in which `@path` makes the agent send that file to the model without asking.
   */
  importsFrom: FileList.default([]),
  /** Sent as ACP's `_meta` field whenever a session is created, loaded or resumed. */
  meta: AcpMetaField.optional(),
  /** The ids of the agent's modes in which it asks for permission. Sessions start in the first one. */
  modes: z.array(z.string()).default([]),
  /** Whether steering must interrupt the turn. Some agents otherwise see the new text only after the turn ends. */
  interruptToSteer: z.boolean().default(false),
  /** Gives each session its own agent process. Some agents break when one process opens a second session. */
  oneSession: z.boolean().default(false),
  /**
   * The tool that enters plan mode, and the folder outside the workspace where the agent drafts plans. Using that tool
   * or writing to that folder needs no card.
   */
  planning: z.strictObject({ tool: z.string(), folder: z.string().regex(/^~?\/./, 'expected a full path') }).optional(),
  reports: Reports.optional(),
  sandbox: SandboxSection.optional(),
  setup: SetupSection.optional(),
  bypass: z.strictObject({ ...overrideFields, mode: z.string() }).optional(),
  /** Settings that override this route's own in a workspace that sets `projectSettings: true`. */
  projectSettings: z.strictObject({ ...overrideFields, importsFrom: FileList.optional() }).optional(),
  /**
   * Instruction files to pass to the agent, if they exist. If `meta` gives a key path, their text is put at that path
   * in the session's ACP `_meta` field. Otherwise their text is sent with the first task.
   */
  instructions: z
    .strictObject({
      files: z.array(z.string()).min(1),
      meta: z.array(z.string()).min(1).optional(),
      /** Folders whose markdown files are instructions too. */
      folders: FileList.default([]),
      /** Whether Caraka also passes the files that the instructions import with `@path`. */
      imports: z.boolean().default(false),
      /** The name of a subfolder's own instruction file. Those that git tracks go with a session's first task. */
      nested: z.string().optional(),
    })
    .optional(),
});

const DottedKeyList = z.array(z.string()).default([]);

/** Where an agent's settings hold its deny and ask rules. Keys are dotted paths, such as `permissions.deny`. */
const RestrictionSources = z.strictObject({
  /** The agent's settings files. A path is relative to the workspace, unless it starts with `~/` or `$VARIABLE/`. */
  files: FileList,
  /** `deny` and `ask` give the keys of the agent's settings that hold lists of rules, such as `Read(./notes.txt)`. */
  deny: DottedKeyList,
  ask: DottedKeyList,
  /** The keys of the agent's settings that hold rules as nested maps, such as `{bash: {"git push *": deny}}`. */
  tables: DottedKeyList,
});

export const Preset = z
  .strictObject({
    id: z.string().regex(/^[a-zA-Z0-9][\w.-]{0,31}$/),
    name: z.string().optional(),
    /**
     * How this preset was checked: the real agent was seen to ask for permission, it only completed the ACP handshake,
     * or the preset was written from its docs.
     */
    verified: z.enum(['asking', 'handshake', 'docs']).optional(),
    /** A command whose presence on PATH shows that the user has this agent. */
    detect: z.string().optional(),
    /** The command that the user runs to sign in to the agent. */
    signIn: z.string().optional(),
    /** A command that exits 0 only when the user is signed in, for `caraka doctor`. */
    signInCheck: z.array(z.string()).min(1).optional(),
    /**
     * The command, as a list of arguments, that resumes a session in a terminal. `{session}` stands for the session's
     * id.
     */
    desk: z.array(z.string()).min(1).optional(),
    /** The files and folders of a workspace that the agent takes settings from. Changing one always needs a card. */
    settingsFiles: FileList.default([]),
    /** Whether the model is told that its reader is on a phone, and how to offer a file. */
    phoneNote: z.boolean().default(false),
    restrictions: RestrictionSources.optional(),
    acp: AcpRoute.optional(),
    cli: CliRoute.optional(),
  })
  .refine(({ acp, cli }) => acp ?? cli, { path: ['acp'], error: 'expected acp, cli or both' })
  .transform((preset) => ({ ...preset, name: preset.name ?? preset.id }));
export type Preset = z.infer<typeof Preset>;

export const yamlFilesIn = (folder: string) =>
  (existsSync(folder) ? readdirSync(folder) : [])
    .filter((name) => /^[^.].*\.ya?ml$/.test(name))
    .sort()
    .map((name) => join(folder, name));

/**
 * Loads the bundled presets and the user's own. A user's preset replaces a bundled one with the same id, and `problems`
 * describes each invalid file. To save time, pass `neededIds`: if all are found, the other bundled presets are not
 * read.
 */
export function loadPresets(home: Pick<Home, 'presets'>, language?: Language, neededIds?: string[]) {
  const bundledFiles = yamlFilesIn(join(packageRoot(), 'presets', 'agents'));
  const userFiles = yamlFilesIn(home.presets);
  const neededPresetsResult =
    neededIds &&
    readPresetFiles([...bundledFiles.filter((file) => neededIds.includes(parse(file).name)), ...userFiles], language);
  return neededPresetsResult && neededIds.every((id) => neededPresetsResult.presets.has(id))
    ? neededPresetsResult
    : readPresetFiles([...bundledFiles, ...userFiles], language);
}

/** Caches each preset by its file's path, since parsing would add milliseconds to every start of an agent. */
const parsedPresets = new Map<string, { text: string; preset: Preset }>();

function readPreset(path: string, language?: Language) {
  const text = readYamlText(path, language);
  if (text === undefined) return undefined;
  if (parsedPresets.get(path)?.text !== text)
    parsedPresets.set(path, { text, preset: parseYaml({ path, text, language }, Preset) });
  return parsedPresets.get(path)?.preset;
}

function readPresetFiles(files: string[], language?: Language) {
  const presets = new Map<string, Preset>();
  const problems: string[] = [];
  for (const file of files) {
    try {
      const preset = readPreset(file, language);
      if (preset) presets.set(preset.id, preset);
    } catch (error) {
      problems.push(messageOf(error));
    }
  }
  return { presets, problems };
}

/**
 * Replaces placeholders in a preset's value: `{node}` with Node's path, `{caraka}` with Caraka's install folder, and
 * `{language}` with the language code.
 */
export const fillPlaceholders = (template: string, language: Language = 'en') =>
  template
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

type HomeWithAgents = Pick<Home, 'agents'>;

/** The route that is tried first. */
export const preferredRoute = ({ acp, cli }: Preset) => (acp ?? cli) as NonNullable<typeof acp | typeof cli>;

/** The route's environment variables whose values are strings, not maps. */
export const stringEnvOf = ({ env }: { env: z.infer<typeof EnvironmentVariables> }): Record<string, string> =>
  Object.fromEntries(
    Object.entries(env).flatMap(([name, value]) => (typeof value === 'string' ? [[name, value]] : [])),
  );

/** Finds the executable for a route. A copy that Caraka installed for this preset wins over one on PATH. */
export function findCommand(home: HomeWithAgents, preset: Preset, route = preferredRoute(preset)) {
  const installedBinFolder = join(home.agents, preset.id, 'node_modules', '.bin');
  return findProgram(
    expandTilde(fillPlaceholders(route.command)),
    [installedBinFolder, stringEnvOf(route).PATH ?? searchPath()].join(delimiter),
  );
}

/** Whether the agent's own command is on PATH. Its ACP adapter may not be installed yet. */
export const isDetected = (preset: Preset) => preset.detect !== undefined && findProgram(preset.detect) !== undefined;
