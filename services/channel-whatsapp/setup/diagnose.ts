import type { Diagnosis } from '../../../shared/cli-kit/step.ts';
import type { Context } from '../../../shared/cli-kit/verb.ts';
import { type Config, settingsOf } from '../../../shared/config/schema.ts';
import { authFolder, linkedNumber } from '../baileys/auth.ts';
import { loadBaileys, PINNED_BAILEYS } from '../baileys/library.ts';
import { whatsapp } from '../manifest.ts';
import { whatsappTexts } from '../texts.ts';

/** Checks Baileys from its files alone. A linked device has one connection, so a test would disconnect the bridge. */
export function diagnose({ home, language }: Context, config: Config): Diagnosis[] | undefined {
  const settings = settingsOf(config, whatsapp);
  if (settings?.provider !== 'baileys') return undefined;
  const t = whatsappTexts[language];
  const number = linkedNumber(authFolder(home));
  const findings: Diagnosis[] = [];
  if (!settings.acknowledgeRisk) findings.push({ status: 'fail', message: t.riskNotAcknowledged });
  if (!loadBaileys(home)) findings.push({ status: 'fail', message: t.notInstalled(PINNED_BAILEYS) });
  if (number) findings.push({ status: 'ok', message: `WhatsApp +${number}: ${t.separateNumber}` });
  else findings.push({ status: 'fail', message: t.notLinked });
  return findings;
}
