import { damagedKey, KEY_CHARS, masterKey } from '../../../shared/secrets.ts';
import { voidPending } from '../../../shared/store/void.ts';
import { audit } from '../audit/audit.ts';
import type { Gateway } from '../gateway.ts';

/** What was sealed under an approval.key that is now gone cannot be opened, so it is given up, on the record. */
export function checkKey(gw: Gateway) {
  const fingerprint = gw.keys.fingerprint.toString('hex');
  const known = gw.db.get<{ value: string }>`SELECT value FROM settings WHERE name = 'key'`;
  if (known?.value === fingerprint) return;
  // Giving up cannot be undone, and a shorter key is more likely the old one cut off than a new one.
  if (masterKey(gw.home).length < KEY_CHARS) throw damagedKey(gw.home);
  gw.db.run`INSERT OR REPLACE INTO settings VALUES ('key', ${fingerprint})`;
  if (!known) return;
  voidPending(gw.db);
  gw.db.run`DELETE FROM schedules`;
  audit(gw, 'key.changed');
}
