import type { Diagnosis } from '../../../shared/cli-kit/step.ts';
import type { Context } from '../../../shared/cli-kit/verb.ts';
import { type Config, settingsOf } from '../../../shared/config/schema.ts';
import { authFolder, linkedNumber } from '../baileys/auth.ts';
import { isBaileysInstalled, PINNED_BAILEYS } from '../baileys/library.ts';
import { whatsapp } from '../manifest.ts';
import { whatsappTexts } from '../texts.ts';

/**
 * Checks the Baileys set-up without connecting. A linked device has only one connection, which the bridge may be using.
 */
export function diagnose({ home, language }: Context, config: Config): Diagnosis[] | undefined {
  const settings = settingsOf(config, whatsapp);
  if (settings?.provider !== 'baileys') return undefined;
  const texts = whatsappTexts[language];
  const number = linkedNumber(authFolder(home));
  const findings: Diagnosis[] = [];
  if (!settings.acknowledgeRisk) findings.push({ status: 'fail', message: texts.riskNotAcknowledged });
  if (!isBaileysInstalled(home)) findings.push({ status: 'fail', message: texts.notInstalled(PINNED_BAILEYS) });
  if (number) findings.push({ status: 'ok', message: `WhatsApp +${number}: ${texts.separateNumber}` });
  else findings.push({ status: 'fail', message: texts.notLinked });
  return findings;
}
