// The memory commands: /remember saves a note, /forget erases items, and /memory lists or searches them.

import { lines, md, paragraphs, shorten } from '../../../../shared/markdown/write.ts';
import type { Command } from '../../core/conversations/command.ts';
import type { Incoming } from '../../core/conversations/incoming.ts';
import { authorOf } from '../../core/conversations/incoming.ts';
import { removeInvisibleCharacters } from '../../core/conversations/invisible.ts';
import { isPermitted } from '../../core/people/access.ts';
import { mayUse, slugsOf, workspacesOf } from '../../core/workspaces/workspaces.ts';
import { audit } from '../../kernel/audit/audit.ts';
import type { Gateway } from '../../kernel/context.ts';
import { eraseItem, wipeWriteAheadLog } from './erase.ts';
import { isSameOwner, ownersSharingWith, scopesOf } from './owners.ts';
import { search } from './search.ts';
import { copyNextItem } from './server.ts';
import type { MemoryItem, MemoryOwner } from './store.ts';
import { addItem, countItems, findItem, newestItems, observedWorkspaces } from './store.ts';
import { memoryTexts } from './texts.ts';
import { termsOf } from './words.ts';

/**
 * The length limit of a note. A note this long fits in the memory block even if its characters take several bytes each.
 */
const MAX_NOTE_CHARS = 600;
const MAX_NOTES = 1000;
const MAX_LISTED_ITEMS = { note: 15, observation: 5 };
const MAX_EXCERPT_CHARS = { note: 160, observation: 80 };
const MAX_IDS_PER_FORGET = 20;

const ownerOf = ({ channel, chat, sender }: Incoming): MemoryOwner => ({ channel, chat: chat.id, sender: sender.id });

export const rememberCommand: Command = {
  name: 'remember',
  indonesian: 'ingat',
  argument: '<note>',
  about: { en: 'Keep a note for later tasks', id: 'Simpan catatan untuk tugas berikutnya' },
  run(gw, message, note) {
    const texts = memoryTexts[gw.language];
    const owner = ownerOf(message);
    const owners = ownersSharingWith(gw, owner);
    if (gw.config.memory.provider === 'none') return texts.off;
    if (note.length > MAX_NOTE_CHARS) return texts.tooLong(MAX_NOTE_CHARS);
    if (countItems(gw, { owners, kind: 'note' }) >= MAX_NOTES) return texts.tooMany(MAX_NOTES);
    const visibleText = removeInvisibleCharacters(note);
    const text = gw.scrub(visibleText);
    if (!termsOf(text).length) return texts.noWords;
    const id = addItem(gw, { ...owner, text });
    audit(gw, 'memory.noted', { actor: authorOf(message) }, { item: id, chat: owner.chat });
    copyNextItem(gw);
    return paragraphs(texts.noted(id, owners.length > 1), text !== visibleText && texts.redacted);
  },
};

const mayEraseForOthers = (gw: Gateway, message: Incoming, { channel, chat, workspace }: MemoryItem) =>
  channel === message.channel &&
  chat === message.chat.id &&
  isPermitted(gw, message, 'operate', workspace ?? undefined);

/**
 * Erases one memory item for /forget. A person may erase only the items that this chat has of theirs, but in a room an
 * operator may erase anybody's.
 */
function forgetItem(gw: Gateway, message: Incoming, id: number) {
  const texts = memoryTexts[gw.language];
  const owners = ownersSharingWith(gw, ownerOf(message));
  const item = findItem(gw, id);
  if (!item || !(owners.some((owner) => isSameOwner(owner, item)) || mayEraseForOthers(gw, message, item)))
    return texts.noSuchItem(id, owners.length > 1);
  eraseItem(gw, item);
  audit(gw, 'memory.erased', { actor: authorOf(message) }, { item: id, chat: item.chat });
  return texts.forgotten(id);
}

export const forgetCommand: Command = {
  name: 'forget',
  indonesian: 'lupakan',
  argument: '<number>',
  about: { en: 'Erase something from memory', id: 'Hapus sesuatu dari memori' },
  run(gw, message, argument) {
    const typedIds = argument.split(/[\s,#]+/).filter(Boolean);
    if (!typedIds.length || typedIds.length > MAX_IDS_PER_FORGET || !typedIds.every((id) => /^\d{1,15}$/.test(id)))
      return memoryTexts[gw.language].whichNumber(MAX_IDS_PER_FORGET);
    const replyLines = [...new Set(typedIds.map(Number))].map((id) => forgetItem(gw, message, id));
    wipeWriteAheadLog(gw);
    return lines(...replyLines);
  },
};

function itemLine({ id, kind, text, workspace }: MemoryItem) {
  const itemSummary = workspace ? `${workspace} · ${text.replace(/^Task: |\n.*/g, '')}` : text;
  return md`- **${id}** · ${shorten(itemSummary, MAX_EXCERPT_CHARS[kind])}`;
}

export const memoryCommand: Command = {
  name: 'memory',
  indonesian: 'memori',
  argument: '[words]',
  about: { en: 'List or search what is remembered', id: 'Lihat atau cari isi memori' },
  run(gw, message, words) {
    const texts = memoryTexts[gw.language];
    const owners = ownersSharingWith(gw, ownerOf(message));
    const isShared = owners.length > 1;
    const isMemoryOff = gw.config.memory.provider === 'none';
    const hiddenWorkspaces = owners
      .flatMap((owner) => observedWorkspaces(gw, owner))
      .filter((workspace) => !mayUse(gw, message, workspace));
    const filters = (['note', 'observation'] as const).map((kind) => ({ owners, kind, hiddenWorkspaces }));
    if (!filters.some((filter) => newestItems(gw, filter, 1).length))
      return isMemoryOff ? texts.off : texts.empty(isShared);
    const matchingItems = words
      ? search(gw, { scopes: scopesOf(gw, owners), workspaces: slugsOf(workspacesOf(gw, message)), text: words }).found
      : undefined;
    if (matchingItems?.length === 0) return texts.nothingFound(isShared);
    const sections = filters.map((filter) => {
      const { kind } = filter;
      const items =
        matchingItems?.filter((item) => item.kind === kind).slice(0, MAX_LISTED_ITEMS[kind]) ??
        newestItems(gw, filter, MAX_LISTED_ITEMS[kind]);
      if (!items.length) return undefined;
      return lines(texts.heading(kind, items.length, countItems(gw, filter)), ...items.map(itemLine));
    });
    return paragraphs(isMemoryOff && texts.off, ...sections, texts.howTo);
  },
};
