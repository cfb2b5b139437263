// Hooks and MCP servers make an agent run code with no request, so they stay off until the operator grants them. The
// grant names a digest of exactly what was shown. Each digest is offered once, and no task waits for the answer.

import * as z from 'zod/v4';
import { mainWorkspaceOf } from '../../../../../shared/base/forks.ts';
import { may } from '../../../../../shared/config/rights.ts';
import { CARD_MARK } from '../../../../../shared/markdown/mark.ts';
import { paragraphs } from '../../../../../shared/markdown/write.ts';
import type { Row } from '../../../../../shared/schema/rows.ts';
import type { RequestOf } from '../../../../../shared/wire/messages.ts';
import { inWorkspace } from '../../../core/addressing/which-workspace.ts';
import { withdrawQuietly } from '../../../core/choices/close.ts';
import { choiceKind } from '../../../core/choices/kind.ts';
import { offer } from '../../../core/choices/offer.ts';
import { openChoices } from '../../../core/choices/store.ts';
import { validVotesOf } from '../../../core/choices/voters.ts';
import type { Command } from '../../../core/conversations/command.ts';
import { notify } from '../../../core/conversations/messages.ts';
import { placeFor } from '../../../core/conversations/sessions.ts';
import {
  askerAt,
  directChatOf,
  isDirectChatOfOperator,
  isPermitted,
  operatorChatsNear,
} from '../../../core/people/access.ts';
import { findRun } from '../../../core/runs/store.ts';
import { isLocked } from '../../../core/workspaces/store.ts';
import { findWorkspace } from '../../../core/workspaces/workspaces.ts';
import type { Gateway } from '../../../kernel/context.ts';
import type { Place } from '../../../kernel/outbox/place.ts';
import { sealedAs } from '../../../kernel/store/sealed.ts';
import { codeTexts } from './code-texts.ts';
import { addGrant, endGrants, grantCreatorColumns } from './lifecycle.ts';
import { foundCodeIn, grantsIn, saveFoundCode } from './store.ts';

type FoundCode = Row<'foundCode'>;

const grantValueOf = ({ agent, digest }: FoundCode) => `${agent} ${digest}`;

export const codeGrantOf = (gw: Gateway, slug: string, agent: string) =>
  grantsIn(gw, slug).find(({ scope, value }) => scope === 'code' && value.startsWith(`${agent} `));

/**
 * The digest of the hooks and MCP servers that the agent may run in the workspace or its forks. Undefined if none are
 * granted, or if a lock has suspended the grant.
 */
export function grantedCodeOf(gw: Gateway, workspace: string, agent: string) {
  const grant = codeGrantOf(gw, mainWorkspaceOf(workspace), agent);
  return grant && !grant.isSuspended ? grant.value.slice(agent.length + 1) : undefined;
}

const isGranted = (gw: Gateway, found: FoundCode) =>
  codeGrantOf(gw, found.workspace, found.agent)?.value === grantValueOf(found);

export const codeChoice = choiceKind({
  name: 'code',
  payload: sealedAs(z.object({ workspace: z.string(), value: z.string() })),
  needs: 'operate',
  workspaceOf: ({ workspace }) => workspace,
  isHighStakes: (_payload, value) => value === 'on',
  decide(gw, choice, { by, actor, place, value: decision }) {
    const { workspace, value } = choice.payload;
    const texts = codeTexts[gw.language];
    if (decision !== 'on' || !isPermitted(gw, askerAt(place, by.id), 'change')) return texts.leftOff;
    const found = foundCodeIn(gw, workspace).find((candidate) => grantValueOf(candidate) === value);
    const path = findWorkspace(gw, workspace)?.path;
    if (!found || !path) return texts.changed;
    const earlierGrant = codeGrantOf(gw, workspace, found.agent);
    if (earlierGrant) endGrants(gw, [earlierGrant], 'replaced', actor);
    const label = texts.grantLabel(found.summary, Boolean(found.leavesSandbox));
    // The grant is its operator's, and the last tap may have been a second approver's.
    const { channel = place.channel, voter = by.id } =
      validVotesOf(gw, choice).find((vote) => vote.value === 'on' && may(vote.person, 'operate', { workspace })) ?? {};
    addGrant(gw, {
      workspace,
      term: 'lasting',
      scope: 'code',
      value,
      label,
      path,
      ...grantCreatorColumns(voter, directChatOf({ channel, id: voter })),
    });
    return paragraphs(texts.turnedOn(found.summary, workspace), isLocked(gw, workspace) && texts.locked);
  },
});

/** Offers one card in these operators' direct chats. */
function offerCode(gw: Gateway, chats: Place[], found: FoundCode) {
  const [place, ...alsoTo] = chats;
  if (!place) return;
  const texts = codeTexts[gw.language];
  const { workspace, agent, summary, text, leavesSandbox } = found;
  const hadGrant = Boolean(codeGrantOf(gw, workspace, agent));
  const digestPrefix = `${workspace} ${agent} `;
  for (const card of openChoices(gw, { kind: codeChoice.name }))
    if (card.digest.startsWith(digestPrefix)) withdrawQuietly(gw, card, texts.changed);
  if (!text) {
    for (const chat of chats) notify(gw, chat, texts.tooLong(summary, workspace));
    return;
  }
  offer(gw, codeChoice, {
    place,
    principal: place.chat.id,
    alsoTo,
    text: paragraphs(
      `${CARD_MARK} ${texts.heading(summary, workspace)}`,
      hadGrant && texts.hasChanged,
      leavesSandbox ? texts.runsUnconfined : texts.runsUnasked,
      text,
    ),
    options: [
      { value: 'on', label: texts.turnOnButton },
      { value: 'off', label: texts.notNowButton, style: 'danger' },
    ],
    payload: { workspace, value: grantValueOf(found) },
    digest: digestPrefix + found.digest,
  });
}

export function onCodeFound(gw: Gateway, { run: id, digest, summary, text, leavesSandbox }: RequestOf<'code.found'>) {
  const run = findRun(gw, id);
  // The hooks and MCP servers found in a fork are not offered, since their grant would replace the main workspace's.
  if (!run?.agent || run.workspace !== mainWorkspaceOf(run.workspace)) return;
  const { workspace, agent } = run;
  if (foundCodeIn(gw, workspace).some((known) => known.agent === agent && known.digest === digest)) return;
  // Nobody can review more than fits in a message, so such code is stored with no text, and is only named.
  const textToReview = text.whole ? '' : text.text;
  const found = { workspace, agent, digest, summary, text: textToReview, leavesSandbox: Number(leavesSandbox) };
  saveFoundCode(gw, found);
  const runPlace = placeFor(gw, run);
  // The terminal gets no offer: an open card there would take the input that was meant as the next task.
  const chats = operatorChatsNear(gw, 'operate', workspace, runPlace.channel);
  const otherChats = chats.filter(({ channel, chat }) => channel !== runPlace.channel || chat.id !== runPlace.chat.id);
  if (!isGranted(gw, found)) offerCode(gw, otherChats.length < chats.length ? [runPlace, ...otherChats] : chats, found);
}

export const hooksCommand: Command = {
  name: 'hooks',
  about: {
    en: 'Show the hooks and MCP servers that are off here, and turn them on',
    id: 'Lihat hook dan server MCP yang mati di sini, dan nyalakan',
  },
  needs: 'operate',
  run: inWorkspace((gw, message, _argument, workspace) => {
    const texts = codeTexts[gw.language];
    if (!isDirectChatOfOperator(gw, message, workspace)) return texts.onlyInDirectChat;
    const allFound = foundCodeIn(gw, mainWorkspaceOf(workspace));
    const notGranted = allFound.filter((found) => !isGranted(gw, found));
    for (const found of notGranted) offerCode(gw, [message], found);
    if (notGranted.length) return undefined;
    return allFound.length ? texts.allOn : texts.noneFound;
  }),
};
