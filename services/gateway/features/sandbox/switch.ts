// The card with which the operator turns a workspace's sandbox on or off.

import * as z from 'zod/v4';
import { CARD_MARK } from '../../../../shared/markdown/mark.ts';
import { paragraphs } from '../../../../shared/markdown/write.ts';
import { choiceKind } from '../../core/choices/kind.ts';
import { type Offer, offer } from '../../core/choices/offer.ts';
import { isSandboxOn, switchSandbox } from '../../core/workspaces/sandbox.ts';
import { isLocked } from '../../core/workspaces/store.ts';
import { findWorkspace, mayUse } from '../../core/workspaces/workspaces.ts';
import type { Gateway } from '../../kernel/context.ts';
import { sealedAs } from '../../kernel/store/sealed.ts';
import { sandboxTexts } from './texts.ts';

/** `path` is the workspace's folder when the card was made. The config may give it another while the card is open. */
const Switch = z.object({ workspace: z.string(), path: z.string().optional(), turnsOn: z.boolean() });
type Switch = z.infer<typeof Switch>;

const describeUnchanged = (gw: Gateway, { workspace }: Switch) =>
  sandboxTexts[gw.language].unchanged(workspace, isSandboxOn(gw, workspace));

export const switchChoice = choiceKind({
  name: 'sandbox',
  payload: sealedAs(Switch),
  operatorOnly: true,
  expire: (gw, { payload }) => describeUnchanged(gw, payload),
  decide(gw, { place, payload }, { actor, value }) {
    const texts = sandboxTexts[gw.language];
    const { workspace, path, turnsOn } = payload;
    if (value !== 'switch') return describeUnchanged(gw, payload);
    const isSameWorkspace = path && findWorkspace(gw, workspace)?.path === path;
    if (!isSameWorkspace || !mayUse(gw, place, workspace)) return texts.workspaceChanged(workspace);
    switchSandbox(gw, workspace, turnsOn, actor);
    if (!turnsOn) return texts.turnedOff(workspace);
    return paragraphs(texts.turnedOn(workspace), isLocked(gw, workspace) && texts.locked);
  },
});

type SwitchCard = Pick<Offer<Switch>, 'place' | 'principal' | 'text' | 'openFor'> & Omit<Switch, 'path'>;

export function offerSwitch(gw: Gateway, { workspace, turnsOn, text, ...card }: SwitchCard): undefined {
  const texts = sandboxTexts[gw.language];
  offer(gw, switchChoice, {
    ...card,
    text: `${CARD_MARK} ${text}`,
    options: [
      { value: 'switch', label: turnsOn ? texts.turnOnButton : texts.turnOffButton, style: 'good' },
      { value: 'keep', label: turnsOn ? texts.notNowButton : texts.keepOnButton, style: 'danger' },
    ],
    payload: { workspace, path: findWorkspace(gw, workspace)?.path, turnsOn },
    quiet: true,
  });
}
