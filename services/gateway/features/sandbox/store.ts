// Records whether the operator has been offered the sandbox, and looks up whether a run had a permission card.
import type { Gateway } from '../../kernel/context.ts';
import { sqlOf } from '../../kernel/store/sql.ts';
import { readSetting, writeSetting } from '../../kernel/store/store.ts';

const OFFERED_AT_SETTING = 'sandboxOfferedAt';

export const wasSandboxOffered = (gw: Gateway) => readSetting(gw, OFFERED_AT_SETTING) !== undefined;

export function markSandboxOffered(gw: Gateway) {
  writeSetting(gw, OFFERED_AT_SETTING, `${Date.now()}`);
}

export const hadPermissionCard = (gw: Gateway, run: string) =>
  sqlOf(gw).exists`SELECT 1 FROM choices WHERE run = ${run} AND kind = 'permission'`;
