// /grants lists every grant that applies in a chat, a page at a time, each with a button that ends it.

import * as z from 'zod/v4';
import { mainWorkspaceOf } from '../../../../../shared/base/forks.ts';
import { lines, paragraphs } from '../../../../../shared/markdown/write.ts';
import type { Grant } from '../../../../../shared/schema/grants.ts';
import { hasExpired, isLasting } from '../../../../../shared/schema/grants.ts';
import type { ChoiceKind, Option } from '../../../core/choices/kind.ts';
import type { Card } from '../../../core/choices/offer.ts';
import { cardLifetimeMs, offer } from '../../../core/choices/offer.ts';
import type { Command } from '../../../core/conversations/command.ts';
import type { Session } from '../../../core/conversations/store.ts';
import { findSession } from '../../../core/conversations/store.ts';
import type { Asker } from '../../../core/people/access.ts';
import {
  askerAt,
  isDirectChatOfOperator,
  isPermitted,
  mayControlOthersWork,
  personOf,
} from '../../../core/people/access.ts';
import { needsSecondTap } from '../../../core/people/second-tap.ts';
import type { Gateway } from '../../../kernel/context.ts';
import type { Place } from '../../../kernel/outbox/place.ts';
import { sealedAs } from '../../../kernel/store/sealed.ts';
import { belongsToChat, endGrants } from './lifecycle.ts';
import { appliesInChat, lockedWorkspacesOf, resumeGrants } from './lock.ts';
import { allGrants } from './store.ts';
import { grantTexts } from './texts.ts';

const GRANTS_PER_PAGE = 8;
const MAX_GRANTS_IN_STATUS = 4;

/**
 * Returns the grants that /grants lists in a chat: all in an operator's direct chat, elsewhere those that apply there.
 */
const grantsVisibleInChat = (gw: Gateway, asker: Asker) =>
  allGrants(gw).filter(
    (grant) =>
      !hasExpired(grant, Date.now()) &&
      (isDirectChatOfOperator(gw, asker, grant.workspace) || appliesInChat(gw, grant, asker)),
  );

const isLimitedToAnotherChat = (gw: Gateway, grant: Grant, place: Place) =>
  Boolean(grant.channel) && !isLasting(grant) && !belongsToChat(gw, grant, place);

function describeGrant(gw: Gateway, grant: Grant, place: Place) {
  const title = findSession(gw, grant.session)?.title;
  return grantTexts[gw.language].entry(grant, {
    title,
    leftMs: (grant.expiresAt ?? 0) - Date.now(),
    isElsewhere: isLimitedToAnotherChat(gw, grant, place),
  });
}

function describeLocks(gw: Gateway, asker: Asker) {
  const slugs = lockedWorkspacesOf(gw, asker);
  return slugs.length > 0 && grantTexts[gw.language].lockedIn(slugs);
}

/** Whether ending the grant would turn the sandbox off where that takes two taps, which only `/sandbox` asks for. */
const needsTwoTapsToEnd = (gw: Gateway, grant: Grant, asker: Asker) =>
  grant.scope === 'sandbox' && needsSecondTap(gw, personOf(gw, asker), grant.workspace);

/**
 * Whether the asker may end the grant. Only an operator may end a lasting grant, because nobody else could create it
 * again. Members can still suspend it with /lock.
 */
const mayEndGrant = (gw: Gateway, grant: Grant, asker: Asker) =>
  !isLasting(grant) || (isPermitted(gw, asker, 'operate', grant.workspace) && !needsTwoTapsToEnd(gw, grant, asker));

interface GrantListRequest {
  place: Place;
  sender: string;
  page: number;
  /** The result of the last button tap, which is shown above the list. */
  note?: string;
  replaces?: Card;
}

/** Offers a page of the list as a card. If the page would have no button, returns its text instead. */
function showGrants(gw: Gateway, { place, sender, note, replaces, page: requestedPage }: GrantListRequest) {
  const texts = grantTexts[gw.language];
  const asker = askerAt(place, sender);
  if (!mayControlOthersWork(gw, asker)) return texts.noGrantsForRole;
  const isFromOperator = isPermitted(gw, asker, 'operate');
  const grants = grantsVisibleInChat(gw, asker);
  const pageCount = Math.max(1, Math.ceil(grants.length / GRANTS_PER_PAGE));
  const page = requestedPage % pageCount;
  const grantsOnPage = grants.slice(page * GRANTS_PER_PAGE, (page + 1) * GRANTS_PER_PAGE);
  const lockText = describeLocks(gw, asker);

  const options: Option[] = grantsOnPage.flatMap((grant, index) =>
    mayEndGrant(gw, grant, asker) ? { value: grant.id, label: texts.endButton(index + 1) } : [],
  );
  const hasGrantWithoutButton = options.length < grantsOnPage.length;
  if (pageCount > 1) options.push({ value: 'next', label: texts.nextPageButton });
  if (lockText && isFromOperator) options.push({ value: 'resume', label: texts.resumeButton });
  const text = paragraphs(
    note,
    grants.length ? texts.listHeading(page + 1, pageCount) : texts.noGrants,
    lines(...grantsOnPage.map((grant, index) => `${index + 1}. ${describeGrant(gw, grant, place)}`)),
    lockText,
    hasGrantWithoutButton && (isFromOperator ? texts.sandboxTakesTwoTaps : texts.onlyOperatorEnds),
  );
  if (!options.length) return text;
  const card = { text, options, payload: { page }, replaces, openFor: cardLifetimeMs(gw), quiet: true };
  offer(gw, grantListChoice, { ...card, place, principal: sender });
  return undefined;
}

export const grantListChoice: ChoiceKind<{ page: number }> = {
  name: 'grants',
  payload: sealedAs(z.object({ page: z.number() })),
  decide(gw, choice, { actor, value }) {
    const texts = grantTexts[gw.language];
    const { place, principal, payload } = choice;
    const asker = askerAt(place, principal);
    if (!mayControlOthersWork(gw, asker)) return texts.noGrantsForRole;
    const redraw = (page: number, note?: string) =>
      showGrants(gw, { place, sender: principal, page, note, replaces: choice });
    if (value === 'next') return redraw(payload.page + 1);
    if (value === 'resume')
      return redraw(
        payload.page,
        isPermitted(gw, asker, 'operate') ? resumeGrants(gw, place, choice.principal, actor) : undefined,
      );
    const grant = grantsVisibleInChat(gw, asker).find(({ id }) => id === value);
    if (!grant) return redraw(payload.page, texts.alreadyEnded);
    if (!mayEndGrant(gw, grant, asker)) return redraw(payload.page);
    endGrants(gw, [grant], 'ended', actor);
    return redraw(payload.page, texts.ended(grant));
  },
};

export const grantsCommand: Command = {
  name: 'grants',
  about: {
    en: 'See what the agent may do without asking, and end any of it',
    id: 'Lihat apa yang boleh dilakukan agen tanpa bertanya, dan akhiri',
  },
  run: (gw, message) => showGrants(gw, { place: message, sender: message.sender.id, page: 0 }),
};

/** Describes the first few grants that apply in the session, or else in the chat, for /status. */
export function summarizeGrants(gw: Gateway, place: Asker, session?: Session) {
  if (!mayControlOthersWork(gw, place)) return '';
  const appliesToSession = (grant: Grant, { id, workspace }: Session) =>
    grant.workspace === mainWorkspaceOf(workspace) &&
    (grant.session ?? id) === id &&
    !isLimitedToAnotherChat(gw, grant, place);
  const grants = grantsVisibleInChat(gw, place).filter(
    (grant) => !grant.isSuspended && (!session || appliesToSession(grant, session)),
  );
  const unlistedCount = grants.length - MAX_GRANTS_IN_STATUS;
  return lines(
    ...grants.slice(0, MAX_GRANTS_IN_STATUS).map((grant) => `⚡ ${describeGrant(gw, grant, place)}`),
    unlistedCount > 0 && grantTexts[gw.language].moreGrants(unlistedCount),
    describeLocks(gw, place),
  );
}
