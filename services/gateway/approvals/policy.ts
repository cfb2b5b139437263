// The only source of an allow that nobody tapped. Pure: it reads no clock, config or database.
import type { Request } from '../../../shared/wire/runner.ts';

/** A window, or with `scope` a grant. One opened from the terminal has no channel. */
export interface Trust {
  id: string;
  workspace: string;
  channel: string | null;
  chat: string | null;
  room: number | null;
  thread: string | null;
  sender: string | null;
  session: string | null;
  scope: string | null;
  label: string | null;
  bypass: number;
  expiresAt: number;
}

/** Where a run came from, and what is open at this moment. */
export interface Standing {
  workspace: string;
  session: string;
  channel: string;
  chat: string;
  sender: string;
  typed: boolean;
  inOperatorsOwnChat: boolean;
  readOnly: boolean;
  trusts: Trust[];
  now: number;
}

export type Verdict = { action: 'allow'; trust?: Trust } | { action: 'refuse' } | { action: 'ask' };

export const canBeTrusted = (standing: Standing) => standing.typed && !standing.readOnly;

function covering(standing: Standing) {
  if (!canBeTrusted(standing)) return [];
  const openedForIt = (trust: Trust) =>
    trust.channel === null
      ? standing.inOperatorsOwnChat
      : trust.channel === standing.channel && trust.chat === standing.chat && trust.sender === standing.sender;
  return standing.trusts.filter(
    (trust) => trust.expiresAt > standing.now && trust.workspace === standing.workspace && openedForIt(trust),
  );
}

export function judge(request: Pick<Request, 'risk' | 'scope'>, standing: Standing): Verdict {
  if (request.risk === 'read') return { action: 'allow' };
  if (standing.readOnly) return { action: 'refuse' };
  if (request.risk === 'high') return { action: 'ask' };
  const trust = covering(standing).find(
    ({ scope, session }) => scope === null || (scope === request.scope && session === standing.session),
  );
  return trust ? { action: 'allow', trust } : { action: 'ask' };
}

/** The window under which the agent is not to ask at all. */
export const bypassFor = (standing: Standing) => covering(standing).find((trust) => trust.bypass);
