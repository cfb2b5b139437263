// The Diff and Undo buttons under a turn's evidence line, and the Redo button under an undo's result. They change
// nothing by themselves: Undo and Redo only ask for a card.

import * as z from 'zod/v4';
import { lines } from '../../../../shared/markdown/write.ts';
import { reviewHintOf } from '../../core/choices/draw.ts';
import { choiceKind } from '../../core/choices/kind.ts';
import type { Card } from '../../core/choices/offer.ts';
import { offer } from '../../core/choices/offer.ts';
import { notify } from '../../core/conversations/messages.ts';
import type { Gateway } from '../../kernel/context.ts';
import { orderAnyRunner } from '../../kernel/outbox/orders.ts';
import type { Place } from '../../kernel/outbox/place.ts';
import { capabilitiesOf } from '../../kernel/peers/store.ts';
import { sealedAs } from '../../kernel/store/sealed.ts';
import { planUndo } from './card.ts';
import { planRedo } from './commands.ts';
import { undoTexts } from './texts.ts';

/** What the buttons are about: the turn or the undo that has this id. */
const ShortcutTarget = z.object({ workspace: z.string(), kind: z.enum(['turn', 'undo']), id: z.string() });

interface ShortcutMessage {
  place: Place;
  principal: string;
  text: string;
  payload: z.infer<typeof ShortcutTarget>;
  replaces?: Card;
}

/** Sends the text silently, with its buttons. Where the app has no buttons, the text names the commands instead. */
export function sendWithShortcuts(gw: Gateway, shortcuts: ShortcutMessage) {
  const texts = undoTexts[gw.language];
  const { place, text, payload } = shortcuts;
  if (!capabilitiesOf(gw, place.channel).buttons)
    return notify(gw, place, lines(text, texts.commandsFor[payload.kind], payload.kind === 'turn' && reviewHintOf(gw)));
  const turnOptions = [
    { value: 'diff', label: texts.diffButton },
    { value: 'undo', label: texts.undoButton },
  ];
  const options = payload.kind === 'turn' ? turnOptions : [{ value: 'redo', label: texts.redoButton }];
  offer(gw, shortcutChoice, { ...shortcuts, summary: text, options, quiet: true });
}

export const shortcutChoice = choiceKind({
  name: 'undo-shortcut',
  payload: sealedAs(ShortcutTarget),
  workspaceOf: ({ workspace }) => workspace,
  openToOperator: true,
  toReview: ({ payload: { kind, id } }) => (kind === 'turn' ? { run: id } : undefined),
  decide(gw, choice, { value, by }) {
    const { place, principal, shown, payload } = choice;
    const { workspace, id } = payload;
    if (value === 'diff') orderAnyRunner(gw, { type: 'diff.turn', workspace, run: id }, { place });
    if (value === 'undo') planUndo(gw, place, { workspace, runs: [id], by });
    if (value === 'redo') planRedo(gw, place, workspace, by, id);
    // A choice can be answered only once, so offer the buttons again. In an app that cannot edit messages, that needs a
    // new message, so do it only after Diff, when the user may still want Undo.
    if (capabilitiesOf(gw, place.channel).edit || value === 'diff')
      sendWithShortcuts(gw, { place, principal, text: shown, payload, replaces: choice });
    return undefined;
  },
  // When the buttons expire, remove them and keep the message's text.
  expire: (gw, { channel, shown }) => (capabilitiesOf(gw, channel).edit ? shown : undefined),
});
