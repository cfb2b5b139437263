// Timed grants, which let a workspace's ordinary requests through: /yolo in a chat, and `caraka trust` in a terminal.

import * as z from 'zod/v4';
import { duration } from '../../../../../shared/base/amounts.ts';
import { parseMinutes } from '../../../../../shared/base/duration.ts';
import { mainWorkspaceOf } from '../../../../../shared/base/forks.ts';
import { may } from '../../../../../shared/config/rights.ts';
import { CARD_MARK } from '../../../../../shared/markdown/mark.ts';
import { lines } from '../../../../../shared/markdown/write.ts';
import type { Grant } from '../../../../../shared/schema/grants.ts';
import type { Refusal, RequestOf } from '../../../../../shared/wire/messages.ts';
import { addressingTexts } from '../../../core/addressing/texts.ts';
import { askForWorkspace } from '../../../core/addressing/which-workspace.ts';
import type { Option } from '../../../core/choices/kind.ts';
import { choiceKind } from '../../../core/choices/kind.ts';
import { cardLifetimeMs, offerInReply } from '../../../core/choices/offer.ts';
import type { Command } from '../../../core/conversations/command.ts';
import { authorOf } from '../../../core/conversations/incoming.ts';
import { workspaceAt } from '../../../core/conversations/routing.ts';
import type { Asker } from '../../../core/people/access.ts';
import { askerAt, findPerson, isPermitted, personOf } from '../../../core/people/access.ts';
import { secondApproversOf } from '../../../core/people/second-tap.ts';
import { findSlugByName, findWorkspace, mayUse, slugsOf } from '../../../core/workspaces/workspaces.ts';
import { audit } from '../../../kernel/audit/audit.ts';
import type { Gateway } from '../../../kernel/context.ts';
import { sealedAs } from '../../../kernel/store/sealed.ts';
import { MINUTE } from '../../../kernel/time.ts';
import { setTimer } from '../../../kernel/timers/timers.ts';
import { addGrant, belongsToChat, endGrants, grantCreatorColumns } from './lifecycle.ts';
import { grantsIn } from './store.ts';
import { grantTexts } from './texts.ts';

const MAX_GRANT_MINUTES = 60;
const OFFERED_MINUTES = [15, 30, MAX_GRANT_MINUTES];
/** Users are warned when this fraction of a timed grant's time is left, but at most MAX_WARNING_MS before it ends. */
const WARNING_AT_FRACTION_LEFT = 0.2;
const MAX_WARNING_MS = 5 * MINUTE;

/** The payload of a timed grant's card. If it has no `minutes`, each button's value is a number of minutes. */
const TimedGrantOffer = z.object({ workspace: z.string(), minutes: z.number().optional() });

function addTimedGrant(gw: Gateway, fields: Pick<Grant, 'workspace' | 'scope'> & { minutes: number }) {
  const lengthMs = fields.minutes * MINUTE;
  const expiresAt = Math.ceil(Date.now() + lengthMs);
  const { id } = addGrant(gw, { ...fields, term: 'timed', value: '', expiresAt });
  setTimer(gw, 'grant', id, expiresAt);
  setTimer(gw, 'grant.endsSoon', id, expiresAt - Math.min(lengthMs * WARNING_AT_FRACTION_LEFT, MAX_WARNING_MS));
}

/**
 * Ends the maker's current timed grant in the chat before a new one starts. Otherwise the old grant's expiry would be announced
 * while the new grant is active.
 */
function endEarlierTimedGrant(gw: Gateway, workspace: string, maker: Asker, actor: string) {
  const isMakers = ({ channel, sender }: Grant) => findPerson(gw, channel ?? '', sender) === personOf(gw, maker);
  const grants = grantsIn(gw, workspace).filter(
    (grant) => grant.term === 'timed' && belongsToChat(gw, grant, maker) && isMakers(grant),
  );
  endGrants(gw, grants, 'replaced', actor);
}

/** The card that starts a timed grant. It is shown for /yolo, and as the offer to extend a grant. */
export const timedGrantChoice = choiceKind({
  name: 'window',
  payload: sealedAs(TimedGrantOffer),
  needs: 'operate',
  workspaceOf: ({ workspace }) => workspace,
  decide(gw, { place, principal, payload }, { by, actor, value }) {
    const texts = grantTexts[gw.language];
    const { workspace, minutes = Number(value) } = payload;
    const maker = askerAt(place, principal);
    if (value === 'cancel' || !mayUse(gw, maker, workspace)) return texts.notGranted;
    if (!isPermitted(gw, maker, 'change')) return texts.noGrantInReadOnly;
    endEarlierTimedGrant(gw, workspace, maker, actor);
    addTimedGrant(gw, { workspace, minutes, scope: 'ordinary', ...grantCreatorColumns(principal, place) });
    return texts.timedGranted(workspace, minutes, by.name);
  },
});

/** Reads `/yolo`'s words: perhaps an `@workspace`, first or last, and perhaps a duration. A bare number is minutes. */
function parseYoloWords(argument: string) {
  const [, workspaceName] = /(?:^|\s)(@\S+)/.exec(argument) ?? [];
  const durationText = argument.replace(workspaceName ?? '', '').trim();
  return { workspaceName, durationText, minutes: parseMinutes(durationText.replace(/^[\d.,]+$/, '$&m')) };
}

export const yoloCommand: Command = {
  name: 'yolo',
  argument: '[@workspace] [duration]',
  about: {
    en: 'Allow edits, builds and tests without asking, for a while',
    id: 'Izinkan suntingan, build, dan tes tanpa bertanya, untuk sementara',
  },
  needs: 'operate',
  run(gw, message, argument) {
    const texts = grantTexts[gw.language];
    const { workspaceName, durationText, minutes } = parseYoloWords(argument);
    const checkout = workspaceName ? findSlugByName(gw, message, workspaceName) : workspaceAt(gw, message);
    if (!checkout)
      return workspaceName ? addressingTexts[gw.language].noSuchWorkspace(workspaceName) : askForWorkspace(gw, message);
    if (!isPermitted(gw, message, 'change')) {
      audit(gw, 'command.refused', { actor: authorOf(message) }, { command: 'yolo', why: 'read-only' });
      return texts.noGrantInReadOnly;
    }
    if (durationText && !minutes) return texts.howLong;
    if (minutes && minutes > MAX_GRANT_MINUTES) return texts.tooLong(MAX_GRANT_MINUTES);
    const workspace = mainWorkspaceOf(checkout);
    const grantOptions: Option[] = minutes
      ? [{ value: 'open', label: texts.grantButton, style: 'good' }]
      : OFFERED_MINUTES.map((count) => ({ value: `${count}`, label: duration(count * MINUTE, gw.language) }));
    return offerInReply(gw, timedGrantChoice, message, {
      text: `${CARD_MARK} ${texts.offerTimed(workspace, minutes)}`,
      options: [...grantOptions, { value: 'cancel', label: texts.cancelButton, style: 'danger' }],
      payload: { workspace, minutes },
      openFor: cardLifetimeMs(gw),
    });
  },
};

export const refuseUnknownWorkspace = (gw: Gateway, slug: string): Refusal => ({
  refused: true,
  text: grantTexts[gw.language].noSuchWorkspace(slug, slugsOf(gw.config.workspaces)),
});

export function grantFromTerminal(gw: Gateway, { workspace: slug, minutes, bypass }: RequestOf<'trust'>) {
  const texts = grantTexts[gw.language];
  const workspace = findWorkspace(gw, slug)?.slug;
  if (!workspace) return refuseUnknownWorkspace(gw, slug);
  if (minutes > MAX_GRANT_MINUTES) return { refused: true, text: texts.tooLong(MAX_GRANT_MINUTES) } satisfies Refusal;
  if (bypass && secondApproversOf(gw, workspace))
    return { refused: true, text: texts.noBypassWithSecondApproval(workspace) } satisfies Refusal;
  addTimedGrant(gw, { workspace, minutes, scope: bypass ? 'bypass' : 'ordinary' });
  const skippedNames = gw.people.all
    .filter((person) => bypass && person.confirmOn && may(person, 'operate', { workspace }))
    .map(({ name }) => name);
  return {
    text: lines(
      texts.grantedFromTerminal(workspace, minutes, bypass),
      skippedNames.length > 0 && texts.bypassSkips(skippedNames),
    ),
  };
}
