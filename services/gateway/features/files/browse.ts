// The card that lists a folder, or the matches of a name. A tap asks for that entry, just as `/file` would.

import { posix } from 'node:path';
import * as z from 'zod/v4';
import { actorOf } from '../../../../shared/base/actor.ts';
import { code, lines, md, paragraphs } from '../../../../shared/markdown/write.ts';
import type { ResultOf } from '../../../../shared/wire/messages.ts';
import type { Of } from '../../../../shared/wire/values.ts';
import { noteIfEditable } from '../../core/choices/close.ts';
import { choiceKind } from '../../core/choices/kind.ts';
import { offer } from '../../core/choices/offer.ts';
import { notify } from '../../core/conversations/messages.ts';
import { mayUse } from '../../core/workspaces/workspaces.ts';
import { audit } from '../../kernel/audit/audit.ts';
import type { Gateway } from '../../kernel/context.ts';
import { orderAnyRunner } from '../../kernel/outbox/orders.ts';
import type { Place } from '../../kernel/outbox/place.ts';
import type { OutboxEntry } from '../../kernel/outbox/store.ts';
import { sealedAs } from '../../kernel/store/sealed.ts';
import { fileTexts } from './texts.ts';

const MAX_ENTRY_BUTTONS = 14;
const MAX_LABEL_CHARS = 40;

/**
 * A path as a button's label. A long path is cut at the start, since paths differ most at the end. A name that is only
 * whitespace is put in quotes.
 */
function labelOf(path: string) {
  const characters = [...(path.trim() ? path : JSON.stringify(path))];
  return characters.length > MAX_LABEL_CHARS
    ? `…${characters.slice(1 - MAX_LABEL_CHARS).join('')}`
    : characters.join('');
}

/** Who asked for a path, and so may tap the entries of its listing. */
const Requester = z.object({ sender: z.string() });

export function requestFile(gw: Gateway, place: Place, sender: string, workspace: string, path: string): undefined {
  audit(gw, 'file.requested', { actor: actorOf(place.channel, sender) }, { workspace, path });
  orderAnyRunner(gw, { type: 'export', workspace, path }, { place, memo: { sender } });
}

export const entryChoice = choiceKind({
  name: 'entry',
  payload: sealedAs(z.object({ workspace: z.string() })),
  workspaceOf: ({ workspace }) => workspace,
  decide(gw, { payload: { workspace }, place }, { by, value: path }) {
    // The `./` keeps a name that begins with `~` or ends in a space from being read as something else.
    if (mayUse(gw, place, workspace)) requestFile(gw, place, by.id, workspace, `./${path}`);
    return noteIfEditable(gw, place, fileTexts[gw.language].sendingFile(path || workspace));
  },
});

export function offerEntries(
  gw: Gateway,
  { folder, paths, total }: Of<ResultOf<'export'>, 'entries'>,
  { order: { workspace, path: query }, place, memo }: OutboxEntry<'export'>,
) {
  if (!place) return;
  const texts = fileTexts[gw.language];
  const nameOf = (path: string) => (folder ? path.slice(folder.length + 1) : path);
  const requester = Requester.optional().parse(memo);
  const buttonCount = requester ? MAX_ENTRY_BUTTONS : 0;
  const options = paths.slice(0, buttonCount).map((path) => ({ value: path, label: labelOf(nameOf(path)) }));
  if (folder && requester) options.push({ value: posix.dirname(folder).replace(/^\.$/, ''), label: texts.upButton });
  const pathsWithoutButton = paths.slice(buttonCount).map((path) => md`${code(path)}`);
  const text = paragraphs(
    folder === undefined ? texts.matches(query, total) : texts.folder(posix.join(workspace, folder), total),
    total > buttonCount &&
      lines(texts.otherEntries, pathsWithoutButton.join(', ') + (total > paths.length ? ', …' : '')),
  );
  if (!requester || !options.length) notify(gw, place, text);
  else
    offer(gw, entryChoice, { place, principal: requester.sender, text, options, payload: { workspace }, quiet: true });
}
