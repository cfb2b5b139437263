import { lines, md, paragraphs, shorten } from '../../../shared/markdown/write.ts';
import { memoryTexts } from '../../../shared/texts/memory.ts';
import { audit, authorOf } from '../audit/audit.ts';
import type { Gateway } from '../gateway.ts';
import { isOperator } from '../intake/access.ts';
import type { Incoming } from '../intake/message.ts';
import { erase, wipeLog } from '../memory/erase.ts';
import { addItem, findItem, type Item, type Owner, shelfOf, visible } from '../memory/items.ts';
import { wakeJobs } from '../memory/jobs.ts';
import { search } from '../memory/search.ts';
import { termsOf } from '../memory/words.ts';
import type { Handler } from './command.ts';

/** The longest that fits the recalled block in any script. */
const NOTE_CHARS = 600;
const MOST_NOTES = 1000;
const LISTED = { note: 15, observation: 5 };
const SHOWN_CHARS = { note: 160, observation: 80 };
const MOST_AT_ONCE = 20;

const ownerOf = ({ channel, chat, sender }: Incoming): Owner => ({ channel, chat: chat.id, sender: sender.id });

const countOf = (gw: Gateway, { channel, chat, sender }: Owner, kind: Item['kind']) =>
  gw.db
    .count`SELECT count(*) FROM memories WHERE channel = ${channel} AND chat = ${chat} AND sender = ${sender} AND kind = ${kind}`;

const newestOf = (gw: Gateway, { channel, chat, sender }: Owner, kind: Item['kind']) =>
  gw.db.all<Item>`SELECT * FROM memories WHERE channel = ${channel} AND chat = ${chat} AND sender = ${sender}
    AND kind = ${kind} ORDER BY id DESC LIMIT ${LISTED[kind]}`;

export const remember: Handler = (gw, message, note) => {
  const texts = memoryTexts[gw.language];
  const owner = ownerOf(message);
  if (gw.config.memory.provider === 'none') return texts.off;
  if (note.length > NOTE_CHARS) return texts.tooLong(NOTE_CHARS);
  if (countOf(gw, owner, 'note') >= MOST_NOTES) return texts.tooMany(MOST_NOTES);
  const text = gw.scrub(visible(note));
  if (!termsOf(text).length) return texts.noWords;
  const id = addItem(gw.db, { ...owner, text });
  audit(gw, 'memory.noted', { actor: authorOf(message) }, { item: id, chat: owner.chat });
  wakeJobs(gw);
  return paragraphs(texts.noted(id), text !== visible(note) && texts.redacted);
};

/** One's own items in this chat. In a room, the operator may erase anybody's. */
export const forget: Handler = (gw, message, argument) => {
  const texts = memoryTexts[gw.language];
  const { channel, chat, sender } = ownerOf(message);
  const typed = argument.split(/[\s,#]+/).filter(Boolean);
  if (!typed.length || typed.length > MOST_AT_ONCE || !typed.every((id) => /^\d{1,15}$/.test(id)))
    return texts.whichNumber(MOST_AT_ONCE);
  const outcomes = [...new Set(typed.map(Number))].map((id) => {
    const item = findItem(gw.db, id);
    const isHere = item?.channel === channel && item.chat === chat;
    if (!isHere || (item.sender !== sender && !isOperator(gw, channel, sender))) return texts.noSuchItem(id);
    erase(gw, item);
    audit(gw, 'memory.erased', { actor: authorOf(message) }, { item: id, chat });
    return texts.forgotten(id);
  });
  wipeLog(gw);
  return lines(...outcomes);
};

export const listMemory: Handler = (gw, message, words) => {
  const texts = memoryTexts[gw.language];
  const owner = ownerOf(message);
  const shelf = shelfOf(gw.db, owner);
  const off = gw.config.memory.provider === 'none' && texts.off;
  if (!shelf) return off || texts.empty;
  const workspaces = gw.config.workspaces.map(({ slug }) => slug);
  const found = words ? search(gw.db, { shelf, workspaces, text: words }).found : undefined;
  if (found?.length === 0) return texts.nothingFound;
  const sections = (['note', 'observation'] as const).map((kind) => {
    const items = found?.filter((item) => item.kind === kind).slice(0, LISTED[kind]) ?? newestOf(gw, owner, kind);
    const listed = items.map(({ id, text, workspace }) => {
      const gist = workspace ? `${workspace} · ${text.replace(/^Task: |\n.*/g, '')}` : text;
      return md`- **${id}** · ${shorten(gist, SHOWN_CHARS[kind])}`;
    });
    return items.length > 0 && lines(texts.heading(kind, items.length, countOf(gw, owner, kind)), ...listed);
  });
  return paragraphs(off, ...sections, texts.howTo);
};
