// Works out everything that an agent is given to confine its commands in one checkout.
import { mkdirSync, realpathSync } from 'node:fs';
import { join, relative } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import type { Preset } from '../../../shared/presets/presets.ts';
import type { SandboxSection } from '../../../shared/presets/sandbox-section.ts';
import type { Service } from '../../../shared/runtime/service.ts';
import { isSecretKind, kindOfName } from '../../../shared/scrub/names.ts';
import type { SandboxWish } from '../../../shared/wire/sandbox.ts';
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
  wish: SandboxWish;
}

export interface Setup extends Leftovers {
  /** Whether there is a new file to hide or to protect, or such a file or a granted folder has gone. */
  isOutdated(): boolean;
  obeyedFiles: ObeyedFiles;
  cacheFolder: string;
  /** The folders that a confined command can change. */
  writable: string[];
  /** The values of the placeholders in the preset's sandbox section. */
  placeholders: Record<string, string[]>;
  variables: Record<string, string>;
  copiedMeta: Fields;
  /** Texts for the model. */
  instructions: string[];
}

function isSecretVariable([name, value]: [string, string | undefined]) {
  const kind = kindOfName(name);
  const hasSecretName = isSecretKind(kind) || kind === 'likely' || kind === 'vague';
  // Git refuses to run if one of its numbered settings is missing, and the shell's own PWD reads like a password.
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
  const site = { workspace, repository, writable: [workspace, ...gitFolders, cacheFolder] };

  const hookFolders = () => repository && configuredHookFolders(repository).join();
  const hookFoldersAtStart = hookFolders();
  const survey = new Survey(root, home);
  const [findings, gitSettings] = await Promise.all([survey.take(), gitSettingsIn(root)]);
  const [readOnly, credentials] = await Promise.all([
    protectedPaths(request.preset, site, findings.obeyed),
    credentialRules(site, findings.credentials),
  ]);
  const agentStandIns = section.standIns
    .map((name) =>
      repository && name.startsWith('.git/') ? join(repository.commonDir, name.slice(5)) : join(workspace, name),
    )
    .filter((path) => !exists(path));
  const absentCommonDir = repository ? [join(repository.commonDir, 'commondir')].filter((path) => !exists(path)) : [];
  const standIns = [...new Set([...agentStandIns, ...readOnly].flatMap(standInsFor)), ...absentCommonDir];

  const temp = makeTempFolder();
  storeLeftovers(home, checkout.slug, { temp, standIns });
  const agentTemp = join(temp, 'agent');
  mkdirSync(agentTemp);
  const attachmentFolder = workspaceAttachmentsOf(home, checkout.slug);
  mkdirSync(attachmentFolder, { recursive: true, mode: 0o700 });
  // A grant names a folder by its real path. If that is now a link, it leads to a folder that nobody granted.
  const grantedFolders = wish.folders.filter(isRealPath);
  const outside = outsideRules(service, {
    root,
    writable: site.writable,
    readable: [root, agentTemp, attachmentFolder, pathInSetting(gitSettings, 'core.hookspath', root)],
    granted: grantedFolders,
    agentFolder: settings.userFolder,
  });

  const atTop = (names: string[]) => names.map((name) => join(workspace, name));
  const ignoreAtTop = (name: string) => join(ignoreRule(root, workspace), name);
  const setupScript = writeSetupScript({
    folder: agentTemp,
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
      // A hidden file looks like a device, which git cannot add.
      inside: [
        ...credentials.patterns.map(ignoreAtTop),
        ...credentials.exceptions.map((name) => `!${ignoreAtTop(name)}`),
        ...credentials.files.map((path) => ignoreRule(root, path)),
      ],
    },
  });
  const { userFolder, userInstructions, variables } = settings;
  return {
    isOutdated: () =>
      !standIns.every(isAbsentOrStandIn) ||
      hookFolders() !== hookFoldersAtStart ||
      !isDeepStrictEqual(wish.folders.filter(isRealPath), grantedFolders) ||
      survey.hasChanged(),
    obeyedFiles: new ObeyedFiles({ root, writable: [workspace, ...gitFolders], readOnly }, survey),
    temp,
    standIns,
    cacheFolder,
    writable: site.writable,
    placeholders: {
      writable: site.writable,
      readOnly: readOnly.filter((path) => !agentStandIns.includes(path)).flatMap(readOnlyRules),
      readable: [...outside.readable, ...atTop(credentials.exceptions), ...credentials.committedFiles],
      hidden: [...outside.hidden, ...credentials.files, ...atTop(credentials.patterns)],
      secretVariable: Object.entries({ ...process.env, ...variables })
        .filter(isSecretVariable)
        .map(([name]) => name),
      temp: [temp],
      setupScript: [setupScript],
      userFolder: userFolder ? [userFolder] : [],
    },
    variables: { ...variables, TMPDIR: agentTemp },
    copiedMeta: settings.meta,
    instructions: [section.note, userInstructions && `The user's own instructions:\n\n${userInstructions}`].flatMap(
      (text) => text || [],
    ),
  };
}
