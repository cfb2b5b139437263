// Takes a machine's list of workspaces, and settles each clash of slugs in favour of whoever had the slug first.

import { isDeepStrictEqual } from 'node:util';
import type { Config } from '../../../../shared/config/schema.ts';
import { code, lines, md, paragraphs } from '../../../../shared/markdown/write.ts';
import { machineOfPeer } from '../../../../shared/wire/frames.ts';
import type { RequestOf } from '../../../../shared/wire/messages.ts';
import { tellOperators } from '../../core/conversations/messages.ts';
import { startQueues } from '../../core/runs/queue.ts';
import { unannouncedMachines, warmUpMachine } from '../../core/runs/runner.ts';
import { runningRuns } from '../../core/runs/store.ts';
import { freeSlugFor } from '../../core/workspaces/slugs.ts';
import { findWorkspace, slugsOf } from '../../core/workspaces/workspaces.ts';
import { audit } from '../../kernel/audit/audit.ts';
import { changeMachineWorkspaces } from '../../kernel/config/apply.ts';
import type { Gateway } from '../../kernel/context.ts';
import { claimSlug, findAnnouncement, saveAnnouncement } from '../../kernel/machines/store.ts';
import { disconnectMachine } from '../../kernel/peers/heartbeats.ts';
import { afterCommit } from '../../kernel/transactions/transactions.ts';
import { machineTexts } from './texts.ts';

interface Rename {
  from: string;
  to: string;
}

const workspacesOn = ({ workspaces }: Config, machine: string) =>
  workspaces.filter((workspace) => workspace.machine === machine);

function reportChanges(gw: Gateway, machine: string, before: Config, renames: Rename[]) {
  const texts = machineTexts[gw.language];
  const [earlier, current] = [workspacesOn(before, machine), workspacesOn(gw.config, machine)];
  const added = current.filter(({ slug }) => !slugsOf(earlier).includes(slug));
  const lostSlugs = slugsOf(earlier).filter((slug) => !slugsOf(current).includes(slug));
  const text = paragraphs(
    added.length > 0 &&
      lines(texts.offers(machine), ...added.map(({ slug, path }) => md`- **${slug}** · ${code(path)}`)),
    lostSlugs.length > 0 && texts.noLongerOffers(machine, lostSlugs),
    ...renames.map(({ from, to }) =>
      texts[findWorkspace(gw, from) ? 'renamed' : 'renamedFromReserved'](machine, from, to),
    ),
  );
  if (text) tellOperators(gw, text);
}

/** Claims each slug for the machine, or a free one in its place. Returns the slugs that must change. */
function claimSlugs(gw: Gateway, machine: string, slugs: string[]) {
  const renames: Rename[] = [];
  for (const from of slugs) {
    const to = freeSlugFor(gw, from, machine, [...slugs, ...renames.map((rename) => rename.to)]);
    claimSlug(gw, to, machine);
    if (to !== from) renames.push({ from, to });
  }
  return renames;
}

export function claimOwnSlugs(gw: Gateway) {
  for (const { slug, machine } of gw.config.workspaces) if (!machine) claimSlug(gw, slug, null);
}

function openForRuns(gw: Gateway, machine: string) {
  if (!unannouncedMachines(gw).delete(machine)) return;
  startQueues(gw);
  if (!runningRuns(gw).some((run) => run.machine === machine)) warmUpMachine(gw, machine);
}

export function receiveAnnouncement(
  gw: Gateway,
  { type: _type, ...announcement }: RequestOf<'machine.announced'>,
  peer: string,
) {
  const machine = machineOfPeer(peer);
  if (!machine) return { refused: true } as const;
  const slugs = announcement.workspaces.map(({ slug }) => slug);
  const renames = claimSlugs(gw, machine, slugs);
  const store = () => {
    saveAnnouncement(gw, machine, announcement);
    audit(gw, 'machine.announced', { actor: peer }, { machine, workspaces: slugs });
  };
  const finish = (before: Config) => {
    reportChanges(gw, machine, before, renames);
    openForRuns(gw, machine);
  };
  // A round trip through JSON drops the fields that are undefined, as storing does.
  if (isDeepStrictEqual(JSON.parse(JSON.stringify(announcement)), findAnnouncement(gw, machine))) finish(gw.config);
  else
    afterCommit(gw, () => {
      // A machine announces itself each time it connects, so one that could not be stored is told to try again.
      if (!changeMachineWorkspaces(gw, machine, store, finish)) disconnectMachine(gw, machine);
    });
  return { renames };
}
