// Reads and extends the senders of a channel that is being set up.
import { idsServedOn } from '../config/people.ts';
import type { Config } from '../config/schema.ts';
import type { ConfigEdit } from './config-file.ts';
import { initTexts } from './init-texts.ts';
import type { Setup } from './step.ts';

/** The ids that the channel serves once it is on. `people` may have some before the channel has a section. */
export const sendersOf = (config: Config, name: string) => [
  ...new Set([...idsServedOn(config, name), ...(config.people ?? []).flatMap(({ ids }) => ids[name] ?? [])]),
];

/**
 * Adds the ids that the config lacks. They go into `allowFrom`, unless all of the channel's senders are in `people`:
 * then they join it as members, because the first id in `allowFrom` would be an operator.
 */
export function addSenders({ config, dialog, language }: Setup, edit: ConfigEdit, name: string, ids: Iterable<string>) {
  const senders = sendersOf(config, name);
  const hasOnlyPeople = senders.length > 0 && !config.channels[name]?.allowFrom.length;
  for (const id of new Set(ids)) {
    if (senders.includes(id)) continue;
    if (hasOnlyPeople) edit.append(['people'], { name: `${name}-${id}`, role: 'member', [name]: id });
    else edit.append([name, 'allowFrom'], id);
    if (config.people?.length) dialog.warn(initTexts[language].separatePerson(name, id));
  }
}
