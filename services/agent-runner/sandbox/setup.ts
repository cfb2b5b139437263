// Builds the sandbox setup for one checkout: the path rules, folders and variables that the agent starts with.
import { mkdirSync, realpathSync } from 'node:fs';
import { join, relative } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import type { Preset } from '../../../shared/presets/presets.ts';
import type { SandboxSection } from '../../../shared/presets/sandbox-section.ts';
import type { Service } from '../../../shared/runtime/service.ts';
import { isSecretKind, kindOfName } from '../../../shared/scrub/names.ts';
import type { SandboxOptions } from '../../../shared/wire/sandbox.ts';
import { configuredHookFolders } from '../assess/excludes.ts';
import type { Fields } from '../base/fields.ts';
import { secretsInEnvironment } from '../secrets/values.ts';
import { workspaceAttachmentsOf } from '../workspaces/attachments.ts';
import type { Checkout } from '../workspaces/find.ts';
import { credentialRules, protectedPaths, readOnlyRules } from './inside.ts';
import { ObeyedFiles } from './obeyed-files.ts';
import { isRealPath, isWithin, outsideRules, realPaths } from './outside.ts';
import { type Leftovers, makeCacheFolder, makeTempFolder, storeLeftovers } from './private-folders.ts';
import { gitSettingsIn, globalIgnores, pathInSetting, repositoryOf } from './repository.ts';
import type { CopiedSettings } from './settings.ts';
import { writeSetupScript } from './setup-script.ts';
import { exists, isAbsentOrStandIn, STAND_IN_NAME, standInsFor } from './stand-ins.ts';
import { SET_ASIDE_SUFFIX, Survey } from './survey.ts';

export interface SandboxRequest {
  workspace: Checkout;
  preset: Preset;
  section: SandboxSection;
  wish: SandboxOptions;
}

export interface Setup extends Leftovers {
  /** Whether the rules are stale: a file to hide or protect has appeared or gone, or a granted folder has gone. */
  isOutdated(): boolean;
  obeyedFiles: ObeyedFiles;
  cacheFolder: string;
  /** The folders that a sandboxed command can change. */
  writable: string[];
  /** The values of the placeholders in the preset's sandbox section. */
  placeholders: Record<string, string[]>;
  variables: Record<string, string>;
  copiedMeta: Fields;
  /** Instructions for the model: the preset's note on the sandbox, and the user's own instruction file. */
  instructions: string[];
}

function isSecretVariable([name, value]: [string, string | undefined]) {
  const nameKind = kindOfName(name);
  const hasSecretName = isSecretKind(nameKind) || nameKind === 'likely' || nameKind === 'vague';
  // Keep two variables whose names only look secret: git fails without GIT_CONFIG_KEY_n, and PWD is not a password.
  if (/^(GIT_CONFIG_KEY_\d+|PWD)$/.test(name)) return false;
  return hasSecretName || secretsInEnvironment({ [name]: value }).length > 0;
}

/** A rule for git to ignore exactly this path. */
const ignoreRule = (root: string, path: string) => `/${relative(root, path).replace(/[^\w./-]/gu, '\\$&')}`;

export async function makeSetup(service: Service, request: SandboxRequest, settings: CopiedSettings): Promise<Setup> {
  const { home } = service;
  const { workspace: checkout, section, wish } = request;
  const workspace = realpathSync(checkout.path);
  const repository = repositoryOf(checkout);
  const root = repository?.root ?? workspace;
  const cacheFolder = makeCacheFolder(home, checkout.slug);
  const gitFolders = realPaths([repository?.commonDir]).filter((folder) => !isWithin([workspace], folder));
  const layout = { workspace, repository, writable: [workspace, ...gitFolders, cacheFolder] };

  const readHookFolders = () => repository && configuredHookFolders(repository).join();
  const hookFoldersAtStart = readHookFolders();
  const survey = new Survey(root, home);
  const [findings, gitSettings] = await Promise.all([survey.take(), gitSettingsIn(root)]);
  const [readOnlyPaths, credentials] = await Promise.all([
    protectedPaths(request.preset, layout, findings.obeyed),
    credentialRules(layout, findings.credentials),
  ]);
  const agentStandIns = section.standIns
    .map((name) =>
      repository && name.startsWith('.git/') ? join(repository.commonDir, name.slice(5)) : join(workspace, name),
    )
    .filter((path) => !exists(path));
  const absentCommonDir = repository ? [join(repository.commonDir, 'commondir')].filter((path) => !exists(path)) : [];
  const standIns = [...new Set([...agentStandIns, ...readOnlyPaths].flatMap(standInsFor)), ...absentCommonDir];

  const tempFolder = makeTempFolder();
  storeLeftovers(home, checkout.slug, { temp: tempFolder, standIns });
  const agentTempFolder = join(tempFolder, 'agent');
  mkdirSync(agentTempFolder);
  const attachmentFolder = workspaceAttachmentsOf(home, checkout.slug);
  mkdirSync(attachmentFolder, { recursive: true, mode: 0o700 });
  // A grant names a folder by its real path. If that is now a link, it leads to a folder that nobody granted.
  const grantedFolders = wish.folders.filter(isRealPath);
  const outsidePaths = outsideRules(service, {
    root,
    writable: layout.writable,
    readable: [root, agentTempFolder, attachmentFolder, pathInSetting(gitSettings, 'core.hookspath', root)],
    granted: grantedFolders,
    agentFolder: settings.userFolder,
  });

  const workspacePaths = () => service.config.workspaces.map(({ path }) => path);
  const pathsAtStart = workspacePaths();
  const canReadNewWorkspace = () =>
    realPaths(workspacePaths().filter((path) => !pathsAtStart.includes(path))).some(
      (path) => !isWithin(outsidePaths.hidden, path) || isWithin(outsidePaths.readable, path),
    );

  const pathsInWorkspace = (names: string[]) => names.map((name) => join(workspace, name));
  const topLevelIgnoreRule = (name: string) => join(ignoreRule(root, workspace), name);
  const setupScript = writeSetupScript({
    folder: agentTempFolder,
    cacheFolder,
    insideVariable: section.insideVariable,
    gitSettings,
    ignores: {
      everywhere: [
        globalIgnores(gitSettings, root),
        STAND_IN_NAME,
        `*${SET_ASIDE_SUFFIX}`,
        ...agentStandIns.map((path) => ignoreRule(root, path)),
      ],
      // The sandbox hides a file by mounting a device over it. `git add` fails on a device, so git must ignore it.
      inside: [
        ...credentials.patterns.map(topLevelIgnoreRule),
        ...credentials.exceptions.map((name) => `!${topLevelIgnoreRule(name)}`),
        ...credentials.files.map((path) => ignoreRule(root, path)),
      ],
    },
  });
  const { userFolder, userInstructions, variables } = settings;
  return {
    isOutdated: () =>
      !standIns.every(isAbsentOrStandIn) ||
      readHookFolders() !== hookFoldersAtStart ||
      !isDeepStrictEqual(wish.folders.filter(isRealPath), grantedFolders) ||
      canReadNewWorkspace() ||
      survey.hasChanged(),
    obeyedFiles: new ObeyedFiles({ root, writable: [workspace, ...gitFolders], readOnly: readOnlyPaths }, survey),
    temp: tempFolder,
    standIns,
    cacheFolder,
    writable: layout.writable,
    placeholders: {
      writable: layout.writable,
      readOnly: readOnlyPaths.filter((path) => !agentStandIns.includes(path)).flatMap(readOnlyRules),
      readable: [...outsidePaths.readable, ...pathsInWorkspace(credentials.exceptions), ...credentials.committedFiles],
      hidden: [...outsidePaths.hidden, ...credentials.files, ...pathsInWorkspace(credentials.patterns)],
      secretVariable: Object.entries({ ...process.env, ...variables })
        .filter(isSecretVariable)
        .map(([name]) => name),
      temp: [tempFolder],
      setupScript: [setupScript],
      userFolder: userFolder ? [userFolder] : [],
    },
    variables: { ...variables, TMPDIR: agentTempFolder },
    copiedMeta: settings.meta,
    instructions: [section.note, userInstructions && `The user's own instructions:\n\n${userInstructions}`].flatMap(
      (text) => text || [],
    ),
  };
}
