import { Option } from 'commander';
import { cliTexts } from '../../shared/cli-kit/texts.ts';
import type { CarakaCommand, Verb } from '../../shared/cli-kit/verb.ts';
import { ROLES } from '../../shared/config/rights.ts';
import { addPerson, invitePerson } from './add.ts';
import { confirmAccount } from './confirm.ts';
import { listPeople } from './list.ts';
import { removePerson } from './remove.ts';
import { EXAMPLE_ID, peopleTexts } from './texts.ts';

export const defineVerb: Verb = (command, context) => {
  const { help } = peopleTexts[context.language];
  const withRightsOptions = (subcommand: CarakaCommand) =>
    subcommand
      .addOption(new Option('--role <role>', help.role).choices(ROLES))
      .option('--workspace <slug...>', help.workspace);
  command
    .command('list', { isDefault: true })
    .description(help.list)
    .option('--json', cliTexts[context.language].json)
    .examples('caraka people list --json')
    .action((options) => listPeople(context, options));
  withRightsOptions(command.command('invite <name>'))
    .description(help.invite)
    .examples('caraka people invite sari --role member', 'caraka people invite intern --workspace blog')
    .action((name, options) => invitePerson(context, name, options));
  withRightsOptions(command.command('add <name> <channel:id>'))
    .description(help.add)
    .examples(`caraka people add sari ${EXAMPLE_ID} --role member`)
    .action((name, account, options) => addPerson(context, name, account, options));
  command
    .command('remove <name-or-id>')
    .description(help.remove)
    .option('--force', help.force)
    .examples('caraka people remove intern', `caraka people remove ${EXAMPLE_ID}`)
    .action((nameOrId, options) => removePerson(context, nameOrId, options));
  command
    .command('confirm [name-or-id]')
    .description(help.confirm)
    .option('-y, --yes', cliTexts[context.language].yes)
    .examples('caraka people confirm', 'caraka people confirm sari')
    .action((nameOrId, options) => confirmAccount(context, nameOrId, options));
  command.examples('caraka people', 'caraka people invite sari --role member', 'caraka people remove sari');
};
