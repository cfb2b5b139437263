// Warns of an account that is shut out, and where `people`, `secondApproval` or `confirmOn` does less than it seems to.
// The config check finds the errors.

import { workspaceRightsIn } from '../../shared/config/machines.ts';
import { type Person, peopleOf, TERMINAL_ACCOUNT } from '../../shared/config/people.ts';
import { may } from '../../shared/config/rights.ts';
import type { Workspace } from '../../shared/config/schema.ts';
import { loadPresets } from '../../shared/presets/presets.ts';
import { consentReasonFromPreset } from '../../shared/presets/routes.ts';
import { readUnconfirmedAccounts } from '../people/list.ts';
import { peopleTexts } from '../people/texts.ts';
import type { Check, ContextWithConfig } from './check.ts';
import { isSandboxOn } from './sandbox.ts';
import { doctorTexts } from './texts.ts';

function warningsAboutIds({ config, language }: ContextWithConfig, people: Person[]) {
  const texts = doctorTexts[language];
  const { people: entries = [], channels } = config;
  const idsNotServed = entries.flatMap(({ name, ids }) =>
    Object.keys(ids).flatMap((channel) => (channels[channel] ? [] : texts.idNotServed(name, channel))),
  );
  const needsSecondTaps =
    entries.some(({ confirmOn }) => confirmOn) ||
    workspaceRightsIn(config).some(({ secondApproval }) => secondApproval);
  const withoutEntries = people.flatMap(({ name, hasEntry, accounts }) =>
    hasEntry || accounts.includes(TERMINAL_ACCOUNT) ? [] : name,
  );
  const hasSeparatePeople = needsSecondTaps && withoutEntries.length > 0;
  return hasSeparatePeople ? [...idsNotServed, texts.idsWithoutEntry(withoutEntries.join(', '))] : idsNotServed;
}

async function warningsAboutWorkspace(context: ContextWithConfig, people: Person[], workspace: Workspace) {
  const { home, language } = context;
  const texts = doctorTexts[language];
  const { slug, agent, secondApproval } = workspace;
  const confirmingNames = people.flatMap((person) =>
    person.confirmOn && may(person, 'change', { workspace: slug }) ? person.name : [],
  );
  if (!secondApproval && !confirmingNames.length) return [];
  const setting = secondApproval ? 'secondApproval' : `confirmOn (${confirmingNames.join(', ')})`;
  const preset = loadPresets(home, language, [agent]).presets.get(agent);
  if (preset && consentReasonFromPreset(home, preset, workspace))
    return [texts.tasksRefused(slug, preset.name, setting)];

  const warnings = (await isSandboxOn(context, workspace)) ? [] : [texts.oneTapWithoutSandbox(slug, setting)];
  const [onlyName, ...otherNames] = new Set(secondApproval);
  return onlyName && !otherNames.length ? [...warnings, texts.onlySecondApprover(slug, onlyName)] : warnings;
}

export const checkPeople: Check<ContextWithConfig> = async (context, report) => {
  const { people: entries = [], workspaces } = context.config;
  // A database that cannot be read has a check of its own.
  for (const { account } of await readUnconfirmedAccounts(context, context.config).catch(() => []))
    report.warn(peopleTexts[context.language].unconfirmed(account));
  if (!entries.length) return;
  const people = peopleOf(context.config);
  const workspaceWarnings = workspaces.map((workspace) => warningsAboutWorkspace(context, people, workspace));
  const warnings = [...warningsAboutIds(context, people), ...(await Promise.all(workspaceWarnings)).flat()];
  for (const warning of warnings) report.warn(warning);
  if (!warnings.length) report.ok(entries.map(({ name, role }) => `${name} (${role})`).join(', '));
};
