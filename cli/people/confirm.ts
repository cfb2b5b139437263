// `caraka people confirm`: accepts an account's new safety number, which an operator can also do on a card.
import { CHANNELS } from '../../services/channels.ts';
import { rowsOfSafetyNumber } from '../../shared/base/safety-number.ts';
import { confirm } from '../../shared/cli-kit/confirm.ts';
import { escapeControls, print } from '../../shared/cli-kit/output.ts';
import { type Context, Refusal } from '../../shared/cli-kit/verb.ts';
import { loadConfig } from '../../shared/config/load.ts';
import { askGateway } from '../bridge/control.ts';
import { findPeople, normalizeTyped, readUnconfirmedAccounts } from './list.ts';
import { peopleTexts } from './texts.ts';

/** The one unconfirmed account that `nameOrId` stands for. Without it, the only one that there is. */
async function pickAccount(context: Context, nameOrId?: string) {
  const texts = peopleTexts[context.language];
  const config = loadConfig(context.home, CHANNELS);
  const ids = nameOrId && findPeople(config, normalizeTyped(nameOrId)).flatMap((person) => person.ids);
  const matches = (await readUnconfirmedAccounts(context, config)).filter(
    ({ account }) => !ids || ids.includes(account),
  );
  const [match] = matches;
  if (!match)
    throw new Refusal(nameOrId ? texts.nothingToConfirmFor(escapeControls(nameOrId)) : texts.nothingToConfirm);
  if (matches.length > 1) throw new Refusal(texts.severalToConfirm(matches.map(({ account }) => account).join(', ')));
  return match;
}

export async function confirmAccount(context: Context, nameOrId: string | undefined, { yes = false }) {
  const texts = peopleTexts[context.language];
  const { channel, id, account, name, safetyNumber } = await pickAccount(context, nameOrId);
  const rows = rowsOfSafetyNumber(safetyNumber).map((row) => `  ${row}`);
  print([texts.newSafetyNumber(name === account ? name : `${name} (${account})`), '', ...rows, ''].join('\n'));
  if (!yes) {
    print(texts.howToCompare);
    await confirm(context, texts.isSameNumber);
  }
  await askGateway(context, { type: 'identity.confirm', channel, user: id, safetyNumber });
  print(texts.confirmed);
}
