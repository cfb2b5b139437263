// A person's ticks and unsent comments on a change. They stay in this browser.
import type { Comment } from '../common/api.ts';
import { randomId, texts } from './dom.ts';
import { toast } from './sheets.ts';
import { keysIn, load, save } from './storage.ts';

const KEEP_MS = 30 * 86_400_000;

interface Stored {
  /** The paths of the files that are ticked as read. */
  read: string[];
  comments: Comment[];
  summary: string;
  /** The gateway acts once for each id, so sending again after a lost answer is safe. */
  id: string;
  savedAt: number;
}

export function openDraft(person: string, change: string) {
  const key = `${person} ${change}`;
  const readStored = () => load<Stored>('localStorage', key);
  let lastSeen = readStored();
  let hasWarned = false;
  const draft = {
    read: [] as string[],
    comments: [] as Comment[],
    summary: '',
    id: randomId(),
    ...lastSeen,
    /** Whether another tab has saved this draft since. Saving here would then overwrite its words. */
    isOutdated: (): boolean => readStored()?.savedAt !== lastSeen?.savedAt,
    /** The comments that have any text. */
    written: (): Comment[] => draft.comments.filter(({ text }) => text.trim()),
    hasWords: (): boolean => draft.written().length > 0 || draft.summary.trim() !== '',
    save() {
      const { read, summary, id } = draft;
      const stored: Stored = { read, comments: draft.written(), summary, id, savedAt: Date.now() };
      const isSaved = save('localStorage', key, read.length || draft.hasWords() ? stored : undefined);
      lastSeen = readStored();
      if (isSaved || hasWarned || !draft.hasWords()) return;
      hasWarned = true;
      toast(texts.notSaved);
    },
    /** Saves words that the gateway has not seen, which therefore need a new id. */
    saveAsNew() {
      draft.id = randomId();
      draft.save();
    },
  };
  return draft;
}
export type Draft = ReturnType<typeof openDraft>;

export function forgetOldDrafts() {
  for (const key of keysIn('localStorage'))
    if ((load<Stored>('localStorage', key)?.savedAt ?? 0) < Date.now() - KEEP_MS) save('localStorage', key, undefined);
}
