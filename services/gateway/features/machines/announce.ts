// Takes a machine's list of workspaces, and settles each clash of slugs in favour of whoever had the slug first.
import { isDeepStrictEqual } from 'node:util';
import type { Config } from '../../../../shared/config/schema.ts';
import { code, lines, md, paragraphs } from '../../../../shared/markdown/write.ts';
import { machineOfPeer } from '../../../../shared/wire/frames.ts';
import type { RequestOf } from '../../../../shared/wire/messages.ts';
import { notify } from '../../core/conversations/messages.ts';
import { chatsOfThoseWhoMay } from '../../core/people/access.ts';
import { warmUpMachine } from '../../core/runs/runner.ts';
import { freeSlugFor } from '../../core/workspaces/slugs.ts';
import { audit } from '../../kernel/audit/audit.ts';
import { changeMachineWorkspaces } from '../../kernel/config/apply.ts';
import type { Gateway } from '../../kernel/context.ts';
import { claimSlug, findAnnouncement, saveAnnouncement } from '../../kernel/machines/store.ts';
import { afterCommit } from '../../kernel/transactions/transactions.ts';
import { machineTexts } from './texts.ts';

interface Rename {
  from: string;
  to: string;
}

export function tellOperators(gw: Gateway, text: string) {
  for (const place of chatsOfThoseWhoMay(gw, 'administer')) notify(gw, place, text);
}

const workspacesOn = ({ workspaces }: Config, machine: string) =>
  workspaces.filter((workspace) => workspace.machine === machine);

function reportChanges(gw: Gateway, machine: string, before: Config, renames: Rename[]) {
  const texts = machineTexts[gw.language];
  const [earlier, current] = [workspacesOn(before, machine), workspacesOn(gw.config, machine)];
  const added = current.filter(({ slug }) => !earlier.some((workspace) => workspace.slug === slug));
  const text = paragraphs(
    added.length > 0 &&
      lines(texts.offers(machine), ...added.map(({ slug, path }) => md`- **${slug}** · ${code(path)}`)),
    ...renames.map(({ from, to }) => texts.renamed(machine, from, to)),
  );
  if (text) tellOperators(gw, text);
  if (!earlier.length) warmUpMachine(gw, machine);
}

export function receiveAnnouncement(
  gw: Gateway,
  { type: _type, ...announcement }: RequestOf<'machine.announced'>,
  peer: string,
) {
  const machine = machineOfPeer(peer);
  if (!machine) return { refused: true } as const;
  const slugs = announcement.workspaces.map(({ slug }) => slug);
  const renames: Rename[] = [];
  for (const from of slugs) {
    const to = freeSlugFor(gw, from, machine, [...slugs, ...renames.map((rename) => rename.to)]);
    claimSlug(gw, to, machine);
    if (to !== from) renames.push({ from, to });
  }
  // A round trip through JSON drops the fields that are undefined, as storing does.
  const isNew = !isDeepStrictEqual(JSON.parse(JSON.stringify(announcement)), findAnnouncement(gw, machine));
  const store = () => {
    saveAnnouncement(gw, machine, announcement);
    audit(gw, 'machine.announced', { actor: peer }, { machine, workspaces: slugs });
  };
  // If this is cut short, the machine announces the same again when it next connects.
  if (isNew)
    afterCommit(gw, () => changeMachineWorkspaces(gw, store, (before) => reportChanges(gw, machine, before, renames)));
  else if (renames.length) reportChanges(gw, machine, gw.config, renames);
  return { renames };
}
