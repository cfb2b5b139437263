// A preset tells Caraka how to start an agent and how to make it ask. docs/reference/presets.md is generated from
// the comments on its fields.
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

/** The schema fields that override a route's `env` and `meta`. */
const overrideFields = { env: EnvironmentVariables.optional(), meta: AcpMetaField.optional() };

/** Rules for reading an agent's custom notifications, which report events that ACP has no message for. */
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
  /**
   * The program to run. It is sought in the installed adapter, and then on PATH. Here and in `args`, `{node}` stands
   * for Caraka's Node, `{caraka}` for its folder, and `{language}` for the config's language.
   */
  command: z.string().min(1),
  /**
   * The program's arguments. A map is passed as JSON. Here, in `env` and in `meta`, `{workspace}` is the workspace's
   * path, and an item or entry that holds one of these placeholders is repeated for each of its values: `{deny}` and
   * `{ask}` are the rules in `restrictions`, `{askRead}` the ask rules about reading, and `{credential}` and
   * `{notCredential}` the names of credential files and of their templates.
   */
  args: ArgumentList.default([]),
  /**
   * Variables to add. A map is passed as JSON, merged over any JSON that the user has in that variable. Besides
   * `{caraka}`, a value can hold `{random}`, a new password for each process, and `{workspaceJson}` and
   * `{repositoryJson}`, which are those paths as JSON strings.
   */
  env: EnvironmentVariables.default({}),
  /** The npm package that provides `command`, at the version that the preset was tested with. */
  package: z
    .string()
    .regex(/^(@[\w.-]+\/)?\w[\w.-]*@\d[\w.+-]*$/, 'expected name@version')
    .optional(),
  /** The oldest major version of Node that `command` runs on. */
  node: z.int().positive().optional(),
  /** Whether the agent asks before every write and command. Without this, each session needs consent. */
  asksPermission: z.boolean().default(false),
  /**
   * Whether the agent has a sandbox of its own, which stops commands that it runs without asking from changing
   * anything.
   */
  confinesCommands: z.boolean().default(false),
  /**
   * Settings files that can stop the agent from asking for permission, despite this preset. Where one exists, each
   * session needs consent. A path is relative to the workspace, unless it starts with `~/` or `$VARIABLE/`. `FILE#KEY`
   * counts only if that JSON file has the key.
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
  /**
   * The ids of the agent's modes in which it asks for permission. Sessions start in the first one, `/mode` offers only
   * these, and a session that leaves them is put back. Without the list, a session stays in the mode that it opened in.
   */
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
  /** Rules like those of `cli.read`, for the agent's own notifications about jobs, retries and its usage limit. */
  reports: Reports.optional(),
  /** The agent's own sandbox. Add it only if the agent asks before every command and passes `caraka agents test`. */
  sandbox: SandboxSection.optional(),
  /** Where hooks, MCP servers, helpers and skills are kept, in Claude Code's formats. */
  setup: SetupSection.optional(),
  /** The agent's mode for `caraka trust --bypass`, and what to merge into the route's own `env` and `meta` then. */
  bypass: z.strictObject({ ...overrideFields, mode: z.string() }).optional(),
  /**
   * Overrides the route's own fields in a workspace that sets `projectSettings: true`. Maps are merged, and lists are
   * replaced.
   */
  projectSettings: z.strictObject({ ...overrideFields, importsFrom: FileList.optional() }).optional(),
  /**
   * The workspace's instruction files, which Caraka passes to the agent. They are not passed where
   * `acp.projectSettings` applies, except in the sandbox.
   */
  instructions: z
    .strictObject({
      /** The names of the files. */
      files: z.array(z.string()).min(1),
      /**
       * The key path in the session's ACP `_meta` field for their text. Without it, the text goes with the first task.
       */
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

const RestrictionSources = z.strictObject({
  /**
   * The agent's settings files. A path is relative to the workspace, unless it starts with `~/` or `$VARIABLE/`. Of
   * those files, which are the user's own, only denials count.
   */
  files: FileList,
  /** The keys of the agent's settings that hold lists of rules to deny, such as `Read(./notes.txt)`. */
  deny: DottedKeyList,
  /** The keys that hold lists of rules which force a card. */
  ask: DottedKeyList,
  /** The keys of the agent's settings that hold rules as nested maps, such as `{bash: {"git push *": deny}}`. */
  tables: DottedKeyList,
});

export const Preset = z
  .strictObject({
    /** What the config calls the agent. A preset of the user's replaces a bundled one with the same id. */
    id: z.string().regex(/^[a-zA-Z0-9][\w.-]{0,31}$/),
    /** What messages call the agent. The default is its id. */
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
    /** Where the agent's settings hold rules that only restrict. Keys are dotted paths, such as `permissions.deny`. */
    restrictions: RestrictionSources.optional(),
    /** The route on which the agent stays up and speaks ACP. A preset needs `acp`, `cli` or both. */
    acp: AcpRoute.optional(),
    /** The route on which the agent's command runs once for each turn. */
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
