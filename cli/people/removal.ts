// Takes a person out of the config, with every setting that names them, and keeps the rest valid.
import type { Language } from '../../shared/base/catalogue.ts';
import type { ConfigEdit } from '../../shared/cli-kit/config-file.ts';
import { entryNamed } from '../../shared/config/additions.ts';
import { workspaceRightsIn } from '../../shared/config/machines.ts';
import { idsServedOn } from '../../shared/config/people.ts';
import { faultsAboutPeople } from '../../shared/config/people-checks.ts';
import type { Config } from '../../shared/config/schema.ts';
import { peopleTexts } from './texts.ts';

export interface Leaver {
  /** Null for someone who is only in `allowFrom`. */
  name: string | null;
  /** Each as `channel:id`. */
  ids: string[];
}

/** Returns what else had to change, as sentences. `losses` are the settings that are turned off. */
export function removeFromConfig(edit: ConfigEdit, { name, ids }: Leaver, language: Language) {
  const texts = peopleTexts[language];
  const { before } = edit;
  const notes: string[] = [];
  const losses: string[] = [];
  const isLeaving = (channel: string, id: string) => ids.includes(`${channel}:${id}`);
  const people = (before.people ?? []).filter((entry) => entry.name !== name);
  const after: Config = { ...before, people, channels: { ...before.channels } };

  edit.removeFromList(['people'], before.people, (entry) => entry.name === name);
  for (const [channel, section] of Object.entries(before.channels)) {
    const allowFrom = section.allowFrom.filter((id) => !isLeaving(channel, id));
    const [first] = allowFrom;
    after.channels[channel] = { ...section, allowFrom };
    edit.removeFromList([channel, 'allowFrom'], section.allowFrom, (id) => isLeaving(channel, id));
    // The first id of `allowFrom` is an operator, so an id that moves up gets an entry that keeps it a member.
    if (first && first !== section.allowFrom[0] && !people.some((entry) => entry.ids[channel] === first)) {
      let newName = `${channel}-${first}`.slice(0, 32);
      for (let suffix = 2; entryNamed(before, newName); suffix++) newName = `${channel}-${suffix}`;
      edit.addToPeople({ name: newName, role: 'member', channel, id: first });
      notes.push(texts.staysMember(`${channel}:${first}`, newName));
    }
    if (idsServedOn(after, channel).length) continue;
    edit.remove([channel]);
    losses.push(texts.losesChannel(channel));
  }

  const faultPaths = [...faultsAboutPeople(after)].flatMap(([path, rule]) =>
    rule === 'tooFewApprovers' ? path.join() : [],
  );
  const isLeaver = (other: string) => other === name;
  for (const { at, slug, secondApproval, escalateTo } of workspaceRightsIn(before)) {
    const path = [...at, 'secondApproval'];
    edit.removeFromList([...at, 'escalateTo'], escalateTo, isLeaver);
    edit.removeFromList(path, secondApproval, isLeaver);
    if (!faultPaths.includes(path.join()) && !secondApproval?.every(isLeaver)) continue;
    edit.remove(path);
    losses.push(texts.losesSecondApproval(slug));
  }
  return { notes, losses };
}
