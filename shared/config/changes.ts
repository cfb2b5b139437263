// What a change of the config means: which services it restarts, which workspaces it ends, and which rights it widens.
import { isDeepStrictEqual } from 'node:util';
import { sha256 } from '../base/ids.ts';
import { sensitiveChangesOfPeople } from './people-changes.ts';
import type { Config, Workspace } from './schema.ts';

/** Maps each service that the config needs to the settings that it reads only when it starts. */
function startSettingsByService(config: Config) {
  const { channels, containment, dashboard, gateway, language, memory, proxy, review } = config;
  if (gateway) return new Map<string, unknown>([['agent-runner', [containment, gateway]]]);
  const settings = new Map<string, unknown>([
    ['gateway', null],
    ['agent-runner', containment],
  ]);
  for (const [name, { modes: _modes, ...section }] of Object.entries(channels))
    settings.set(`channel-${name}`, [section, language, proxy, containment]);
  if (memory.provider === 'titen') settings.set('titen', memory);
  if (dashboard) settings.set('dashboard', [dashboard, language]);
  if (review) settings.set('review', [review, language, containment]);
  return settings;
}

export const servicesFor = (config: Config) => [...startSettingsByService(config).keys()];

/** A hash of the settings that the service reads only when it starts. Undefined if the config does not need it. */
export function settingsDigestOf(config: Config, service: string) {
  const settings = startSettingsByService(config).get(service);
  return settings === undefined ? undefined : sha256(JSON.stringify(settings));
}

/** The services that must start, stop or restart. */
export const changedServices = (before: Config, after: Config) =>
  [...new Set([before, after].flatMap(servicesFor))].filter(
    (service) => settingsDigestOf(before, service) !== settingsDigestOf(after, service),
  );

/** The slugs of the workspaces that were removed or now have another folder. */
export function lostWorkspaces(before: Config, after: Config) {
  const pathsBySlug = new Map(after.workspaces.map(({ slug, path }) => [slug, path]));
  return before.workspaces.filter(({ slug, path }) => pathsBySlug.get(slug) !== path).map(({ slug }) => slug);
}

const changedKeys = (before: object, after: object) =>
  Object.keys({ ...before, ...after }).filter(
    (key) => !isDeepStrictEqual(Reflect.get(before, key), Reflect.get(after, key)),
  );

/** Whether `after` is the list `before` with some entries taken out. */
const isShortened = (before: string[] = [], after: string[] = []) => after.every((entry) => before.includes(entry));

type Rights = Pick<Workspace, 'allow' | 'secondApproval' | 'escalateTo'>;

const narrowedRights = (old: Rights | undefined, { allow, secondApproval, escalateTo }: Rights) => [
  Object.entries(allow ?? {}).every(([kind, list]) => isShortened(Reflect.get(old?.allow ?? {}, kind), list)) &&
    'allow',
  // Even a first list widens: its people can then second what concerns every workspace, such as an invitation.
  secondApproval && isShortened(old?.secondApproval, secondApproval) && 'secondApproval',
  isShortened(old?.escalateTo, escalateTo) && 'escalateTo',
];

function sensitiveKeysOfWorkspace(old: Workspace | undefined, workspace: Workspace) {
  // Nothing runs in a new workspace until a person sends a task there, so only what it allows in advance counts.
  const {
    allow: _allow,
    copyToForks: _copyToForks,
    driver: _driver,
    secondApproval: _secondApproval,
    escalateTo: _escalateTo,
    ...plainSettings
  } = workspace;
  const before = old ?? { ...plainSettings, projectSettings: false };
  const narrowedKeys = [...narrowedRights(old, workspace), !workspace.projectSettings && 'projectSettings'];
  return changedKeys(before, workspace).filter((key) => !narrowedKeys.includes(key));
}

/** An entry that comes or goes counts as a whole, since it decides which machine has that slug. */
const sensitiveChangesOfMachines = ({ machines: before = {} }: Config, { machines: after = {} }: Config) =>
  changedKeys(before, after).flatMap((machine) =>
    changedKeys(before[machine] ?? {}, after[machine] ?? {}).flatMap((slug) => {
      const [old, rights, name] = [before[machine]?.[slug], after[machine]?.[slug], `machines.${machine}.${slug}`];
      if (!old || !rights) return name;
      return changedKeys(old, rights).flatMap((key) =>
        narrowedRights(old, rights).includes(key) ? [] : `${name}.${key}`,
      );
    }),
  );

function sensitiveKeysOfChannel(old: Config['channels'][string], section: Config['channels'][string]) {
  const narrowedKeys = [
    // This list is compared together with `people`.
    'allowFrom',
    isShortened(old.allowChats, section.allowChats) && 'allowChats',
    Object.entries(old.modes).every(([id, mode]) => mode !== 'read-only' || section.modes[id] === mode) && 'modes',
  ];
  return changedKeys(old, section).filter((key) => !narrowedKeys.includes(key));
}

/** The top-level keys that `sensitiveChanges` skips, since they give no rights or are compared entry by entry. */
const EXEMPT_KEYS = ['language', 'timeZone', 'workspaces', 'machines', 'channels', 'people'];

/** Names the changed settings that could give an agent or a person more rights. An unfamiliar setting counts as one. */
export const sensitiveChanges = (before: Config, after: Config) => [
  ...changedKeys(before, after).filter((key) => !EXEMPT_KEYS.includes(key)),
  ...sensitiveChangesOfPeople(before, after),
  ...sensitiveChangesOfMachines(before, after),
  // Otherwise one edit could remove the workspace, and the next could add it again without its second approval.
  ...before.workspaces
    .filter((old) => old.secondApproval && !after.workspaces.some(({ slug }) => slug === old.slug))
    .map(({ slug }) => `workspaces.${slug}.secondApproval`),
  ...after.workspaces.flatMap((workspace) => {
    const old = before.workspaces.find(({ slug }) => slug === workspace.slug);
    return sensitiveKeysOfWorkspace(old, workspace).map((key) => `workspaces.${workspace.slug}.${key}`);
  }),
  ...Object.entries(after.channels).flatMap(([name, section]) => {
    const old = before.channels[name];
    return old ? sensitiveKeysOfChannel(old, section).map((key) => `${name}.${key}`) : name;
  }),
];
