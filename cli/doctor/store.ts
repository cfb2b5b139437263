import { existsSync } from 'node:fs';
import { storeTexts } from '../../shared/schema/texts.ts';
import { verifyChain } from '../audit/chain.ts';
import { readChainKeys } from '../audit/keys.ts';
import { auditTexts } from '../audit/texts.ts';
import { readDatabase } from '../common/database.ts';
import type { Check } from './check.ts';
import { doctorTexts } from './texts.ts';

const APPEND_ONLY_TRIGGERS = ['audit_no_update', 'audit_no_delete', 'audit_no_replace'];

export const checkDatabase: Check = async (context, report) => {
  const { home, language } = context;
  const texts = doctorTexts[language];
  if (!existsSync(home.database)) return report.ok(texts.noDatabase);
  await readDatabase(context, (database) => {
    if (database.pragma('quick_check', { simple: true }) !== 'ok')
      return report.fail(storeTexts[language].corrupt(home.database));
    const triggers = database.prepare("SELECT name FROM sqlite_schema WHERE type = 'trigger'").pluck().all();
    if (APPEND_ONLY_TRIGGERS.every((name) => triggers.includes(name))) report.ok(texts.sound);
    else report.fail(texts.unguarded);
  });
};

export const checkAuditLog: Check = async (context, report) => {
  if (!existsSync(context.home.database)) return;
  const texts = auditTexts[context.language];
  const {
    verified: verifiedCount,
    unchecked: uncheckedRanges,
    fault,
  } = await readDatabase(context, (database) => verifyChain(database, readChainKeys(context)));
  for (const { from, to } of uncheckedRanges) report.warn(texts.unchecked(from, to));
  if (fault) report.fail(doctorTexts[context.language].tampered(texts.faults[fault.kind](fault.row)));
  else report.ok(texts.verified(verifiedCount));
};
