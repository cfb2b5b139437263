import { type Context, Refusal } from '../../shared/cli-kit/verb.ts';
import { tryLoadConfig } from './home.ts';
import { joinedTexts } from './joined-texts.ts';

/** Throws a Refusal on a joined machine, for a verb that needs the gateway or its database. */
export function refuseOnJoinedMachine({ home, language }: Context, verb: string) {
  const gateway = tryLoadConfig(home)?.gateway;
  if (gateway) throw new Refusal(joinedTexts[language].runOnGateway(verb, gateway.ssh));
}
