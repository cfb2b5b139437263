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

/**
 * The payload of the card that turns a sandbox on or off. `path` is the workspace's folder when the card was made, so
 * that a tap can be refused if the config has changed the folder since.
 */
const SandboxSwitchPayload = z.object({ workspace: z.string(), path: z.string().optional(), turnsOn: z.boolean() });
type SandboxSwitchPayload = z.infer<typeof SandboxSwitchPayload>;

const describeUnchangedSandbox = (gw: Gateway, { workspace }: SandboxSwitchPayload) =>
  sandboxTexts[gw.language].unchanged(workspace, isSandboxOn(gw, workspace));

export const sandboxSwitchChoice = choiceKind({
  name: 'sandbox',
  payload: sealedAs(SandboxSwitchPayload),
  needs: 'operate',
  workspaceOf: ({ workspace }) => workspace,
  isHighStakes: (_payload, value) => value === 'switch',
  expire: (gw, { payload }) => describeUnchangedSandbox(gw, payload),
  decide(gw, { place, payload }, { actor, value }) {
    const texts = sandboxTexts[gw.language];
    const { workspace, path, turnsOn } = payload;
    if (value !== 'switch') return describeUnchangedSandbox(gw, payload);
    const isSameWorkspace = path && findWorkspace(gw, workspace)?.path === path;
    if (!isSameWorkspace || !mayUse(gw, place, workspace)) return texts.workspaceChanged(workspace);
    switchSandbox(gw, workspace, turnsOn, actor);
    if (!turnsOn) return texts.turnedOff(workspace);
    return paragraphs(texts.turnedOn(workspace), isLocked(gw, workspace) && texts.locked);
  },
});

type SwitchCard = Pick<Offer<SandboxSwitchPayload>, 'place' | 'principal' | 'alsoTo' | 'text' | 'openFor'> &
  Omit<SandboxSwitchPayload, 'path'>;

export function offerSandboxSwitch(gw: Gateway, { workspace, turnsOn, text, ...card }: SwitchCard): undefined {
  const texts = sandboxTexts[gw.language];
  offer(gw, sandboxSwitchChoice, {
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
