// The rules for when a trust window, a grant or a consent is in force. The gateway enforces them and the dashboard
// displays them.
import type { Row } from './rows.ts';

type Trust = Row<'trust'>;

export const isTrustInForce = (trust: Trust, now: number) => trust.expiresAt > now;

/** A grant covers one kind of request in one session. A window covers every ordinary request in a workspace. */
export const kindOfTrust = (trust: Trust) => (trust.scope ? 'grant' : 'window');

/** Whether the consents given in a session still apply. They last until the session closes, even across restarts. */
export const areConsentsInForce = (session: Row<'sessions'>) => !session.closedAt;
