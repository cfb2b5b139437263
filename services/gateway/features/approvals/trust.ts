// Opens and closes windows and grants. policy.ts says what they cover.

import { newId } from '../../../../shared/base/ids.ts';
import { actorOf } from '../../../../shared/schema/actor.ts';
import { kindOfTrust } from '../../../../shared/schema/trust.ts';
import { notify } from '../../core/conversations/messages.ts';
import { forkKeysOf } from '../../core/conversations/store.ts';
import { audit } from '../../kernel/audit/audit.ts';
import type { Gateway } from '../../kernel/context.ts';
import { orderRunner } from '../../kernel/outbox/orders.ts';
import type { Place } from '../../kernel/outbox/place.ts';
import { placeOfRow } from '../../kernel/outbox/place.ts';
import { MINUTE } from '../../kernel/time.ts';
import { clearTimer } from '../../kernel/timers/store.ts';
import { setTimer } from '../../kernel/timers/timers.ts';
import type { Trust } from './store.ts';
import { deleteTrust, insertTrust } from './store.ts';
import { approvalTexts } from './texts.ts';

export const MAX_TRUST_MINUTES = 60;

interface NewTrust {
  workspace: string;
  minutes: number;
  /**
   * The person who opened the window or grant, and their chat. Absent for a window that is opened from the terminal.
   */
  opener?: { place: Place; sender: string };
  grant?: { session: string; scope: string; label: string };
  bypass?: boolean;
}

export function openTrust(gw: Gateway, { workspace, minutes, opener, grant, bypass = false }: NewTrust) {
  const id = newId();
  const expiresAt = Math.ceil(Date.now() + minutes * MINUTE);
  const { place, sender } = opener ?? {};
  const placeColumns = place && {
    channel: place.channel,
    chat: place.chat.id,
    room: place.chat.room,
    thread: place.thread,
  };
  insertTrust(gw, { id, workspace, ...placeColumns, sender, ...grant, bypass, expiresAt });
  setTimer(gw, 'trust', id, expiresAt);
  const actor = opener ? actorOf(opener.place.channel, opener.sender) : 'terminal';
  audit(
    gw,
    'trust.opened',
    { actor, session: grant?.session },
    { trust: id, workspace, minutes, bypass, grant: grant?.label },
  );
}

export function closeTrust(gw: Gateway, trust: Trust, why: 'locked' | 'expired' | 'restart', actor?: string) {
  const { id, workspace, channel, chat } = trust;
  deleteTrust(gw, id);
  clearTimer(gw, 'trust', id);
  audit(gw, 'trust.closed', { actor, session: trust.session }, { trust: id, workspace, why });
  // A bypass window starts the agent with its permission prompts off. When the window closes, stop the agent, since it
  // might not turn the prompts back on.
  const bypassedWorkspaces = trust.bypass ? [workspace, ...forkKeysOf(gw, workspace)] : [];
  for (const bypassedWorkspace of bypassedWorkspaces)
    orderRunner(gw, { type: 'agent.end', workspace: bypassedWorkspace });
  const isWindow = kindOfTrust(trust) === 'window';
  if (channel && chat && isWindow && why !== 'locked')
    notify(gw, placeOfRow({ ...trust, channel, chat }), approvalTexts[gw.language].windowClosed(workspace, why));
}

export const wasOpenedIn = (trust: Trust, { channel, chat }: Place) =>
  trust.channel === channel && trust.chat === chat.id;
