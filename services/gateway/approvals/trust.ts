// Opens and closes windows and grants. policy.ts says what they cover.

import { mainOf } from '../../../shared/forks.ts';
import { newId } from '../../../shared/ids.ts';
import { actorOf } from '../../../shared/store/actor.ts';
import { trustTexts } from '../../../shared/texts/trust.ts';
import type { FactOf, Reply } from '../../../shared/wire/frames.ts';
import { audit } from '../audit/audit.ts';
import { forksOf } from '../forks/forks.ts';
import type { Gateway } from '../gateway.ts';
import { notify, orderRunner, type Place, placeIn } from '../outbox/outbox.ts';
import { findWorkspace } from '../sessions/find.ts';
import { clearTimer, MINUTE, setTimer } from '../store/timers.ts';
import { allConsents, type Consent, endConsents } from './consents.ts';
import type { Trust } from './policy.ts';

export const MOST_MINUTES = 60;
const TERMINAL = 'terminal';

interface Opening {
  workspace: string;
  minutes: number;
  /** Absent from the terminal. */
  opener?: { place: Place; sender: string };
  grant?: { session: string; scope: string; label: string };
  bypass?: boolean;
}

export function openTrust(gw: Gateway, { workspace, minutes, opener, grant, bypass = false }: Opening) {
  const id = newId();
  const place = opener?.place;
  const expiresAt = Math.ceil(Date.now() + minutes * MINUTE);
  gw.db
    .run`INSERT INTO trust VALUES (${id}, ${workspace}, ${place?.channel}, ${place?.chat.id}, ${place?.chat.room}, ${place?.thread},
    ${opener?.sender}, ${grant?.session}, ${grant?.scope}, ${grant?.label}, ${bypass}, ${expiresAt})`;
  setTimer(gw, 'trust', id, expiresAt);
  const actor = opener ? actorOf(opener.place.channel, opener.sender) : TERMINAL;
  audit(
    gw,
    'trust.opened',
    { actor, session: grant?.session },
    { trust: id, workspace, minutes, bypass, grant: grant?.label },
  );
}

export function closeTrust(gw: Gateway, trust: Trust, why: 'locked' | 'expired' | 'restart', actor?: string) {
  gw.db.run`DELETE FROM trust WHERE id = ${trust.id}`;
  clearTimer(gw, 'trust', trust.id);
  audit(gw, 'trust.closed', { actor, session: trust.session }, { trust: trust.id, workspace: trust.workspace, why });
  // An agent that was told not to ask cannot be trusted to start asking again.
  const covered = trust.bypass ? [trust.workspace, ...forksOf(gw, trust.workspace).map(({ key }) => key)] : [];
  for (const workspace of covered) orderRunner(gw, { type: 'agent.end', workspace });
  if (!trust.channel || !trust.chat || trust.scope || why === 'locked') return;
  const place = placeIn({ ...trust, channel: trust.channel, chat: trust.chat });
  notify(gw, place, trustTexts[gw.language].windowClosed(trust.workspace, why));
}

export const openTrusts = (gw: Gateway) => gw.db.all<Trust>`SELECT * FROM trust ORDER BY expiresAt`;

export function endTrust(gw: Gateway, id: string) {
  for (const trust of openTrusts(gw)) if (trust.id === id) closeTrust(gw, trust, 'expired');
}

export function closeAllTrust(gw: Gateway) {
  for (const trust of openTrusts(gw)) closeTrust(gw, trust, 'restart');
}

/** Returns what to tell whoever locked them. */
export function lockAll(gw: Gateway, trusts: Trust[], consents: Consent[], actor: string) {
  for (const trust of trusts) closeTrust(gw, trust, 'locked', actor);
  endConsents(gw, consents, actor);
  return trustTexts[gw.language].locked(trusts.length + consents.filter(({ closedAt }) => !closedAt).length);
}

const noSuchWorkspace = (gw: Gateway, slug: string): Reply => ({
  text: trustTexts[gw.language].noSuchWorkspace(
    slug,
    gw.config.workspaces.map((workspace) => workspace.slug),
  ),
  refused: true,
});

export function trustFromTerminal(gw: Gateway, { workspace: slug, minutes, bypass }: FactOf<'trust'>): Reply {
  const texts = trustTexts[gw.language];
  const workspace = findWorkspace(gw, slug)?.slug;
  if (!workspace) return noSuchWorkspace(gw, slug);
  if (minutes > MOST_MINUTES) return { text: texts.tooLong(MOST_MINUTES), refused: true };
  openTrust(gw, { workspace, minutes, bypass });
  return { text: texts.openedFromTerminal(workspace, minutes, bypass) };
}

export function lockFromTerminal(gw: Gateway, { workspace: slug }: FactOf<'lock'>): Reply {
  const workspace = findWorkspace(gw, slug)?.slug;
  if (slug && !workspace) return noSuchWorkspace(gw, slug);
  const closing = openTrusts(gw).filter((trust) => !workspace || trust.workspace === workspace);
  const consents = allConsents(gw).filter((consent) => !workspace || mainOf(consent.workspace) === workspace);
  return { text: lockAll(gw, closing, consents, TERMINAL) };
}
