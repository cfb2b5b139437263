// Adds an id to `people`, either as a new person or to someone who is there already.

import * as z from 'zod/v4';
import { catalogue } from '../base/catalogue.ts';
import { slugsInConfig } from './machines.ts';
import { type Config, PersonSettings } from './schema.ts';

/** Whom an id is for. Without `role`, it is for the person who already has this name, and who keeps their rights. */
export const Invitee = PersonSettings.pick({ name: true, role: true, workspaces: true }).partial({ role: true });
export type Invitee = z.infer<typeof Invitee>;

/** `channel` is the key of the channel's section in the config. */
export const Addition = Invitee.extend({ channel: z.string(), id: z.string() });
export type Addition = z.infer<typeof Addition>;

const additionTexts = catalogue(
  {
    nameTaken: (name: string) => `Someone is already called ${name}.`,
    nameGone: (name: string) => `Nobody is called ${name} any more.`,
    noWorkspace: (slug: string, slugs: string) =>
      `There is no workspace "${slug}". The workspaces are: ${slugs || '-'}. One on a joined machine must first be listed under "machines" in the config.`,
    noChannel: (channel: string) => `${channel} is not set up. Run "caraka init ${channel}" first.`,
    hasId: (name: string, channel: string) =>
      `${name} already has an id on ${channel}. To replace it, remove ${name} first.`,
    idTaken: (name: string) => `That id already belongs to ${name}.`,
  },
  {
    nameTaken: (name) => `Nama ${name} sudah dipakai.`,
    nameGone: (name) => `Sudah tidak ada yang bernama ${name}.`,
    noWorkspace: (slug, slugs) =>
      `Tidak ada workspace "${slug}". Workspace yang ada: ${slugs || '-'}. Workspace di mesin lain harus dicantumkan dulu di bawah "machines" pada konfigurasi.`,
    noChannel: (channel) => `${channel} belum disiapkan. Jalankan "caraka init ${channel}" dulu.`,
    hasId: (name, channel) => `${name} sudah punya id di ${channel}. Untuk menggantinya, hapus ${name} dulu.`,
    idTaken: (name) => `Id itu sudah milik ${name}.`,
  },
);

/** The entry of `people` with this name, in either case. */
export const entryNamed = ({ people }: Config, name: string) =>
  people?.find((entry) => entry.name.toLowerCase() === name.normalize().toLowerCase());

/** Whether the config has the id under that name. */
export const hasAddition = (config: Config, { name, channel, id }: Addition) =>
  entryNamed(config, name)?.ids[channel] === id;

/** Why no id can be added for the invitee, in plain text. Undefined if one can. */
export function problemOfInvitee(config: Config, { name, role, workspaces }: Invitee) {
  const texts = additionTexts[config.language];
  const entry = entryNamed(config, name);
  if (role && entry) return texts.nameTaken(entry.name);
  if (!role && !entry) return texts.nameGone(name);
  const slugs = slugsInConfig(config);
  const unknownSlug = workspaces?.find((slug) => !slugs.includes(slug));
  return unknownSlug === undefined ? undefined : texts.noWorkspace(unknownSlug, slugs.join(', '));
}

/** Why the id cannot be added, in plain text. Undefined if it can. */
export function problemOfAddition(config: Config, addition: Addition) {
  const texts = additionTexts[config.language];
  const { name, role, channel, id } = addition;
  if (!config.channels[channel]) return texts.noChannel(channel);
  const holder = config.people?.find(({ ids }) => ids[channel] === id);
  if (holder) return texts.idTaken(holder.name);
  if (!role && entryNamed(config, name)?.ids[channel]) return texts.hasId(name, channel);
  return problemOfInvitee(config, addition);
}

/** The config as it is once the id has been added. It stays the same if the id cannot be added. */
export function withAddition(config: Config, addition: Addition): Config {
  if (problemOfAddition(config, addition)) return config;
  const { name, role, workspaces, channel, id } = addition;
  const { people = [] } = config;
  if (role) return { ...config, people: [...people, { name, role, workspaces, ids: { [channel]: id } }] };
  const owner = entryNamed(config, name);
  return {
    ...config,
    people: people.map((entry) => (entry === owner ? { ...entry, ids: { ...entry.ids, [channel]: id } } : entry)),
  };
}
