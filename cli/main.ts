// The `caraka` command: finds the verb, runs it, and turns its failure into a message and an exit code.

import { version } from '../package.json';
import { findHome } from '../shared/base/home.ts';
import { exit } from '../shared/cli-kit/output.ts';
import { cliTexts } from '../shared/cli-kit/texts.ts';
import { CarakaCommand } from '../shared/cli-kit/verb.ts';
import { findLanguage } from '../shared/config/find-language.ts';
import { GATEWAY_VERBS, VERBS, type VerbName } from './verbs.ts';

const EXIT_USAGE = 2;

async function main(words: string[]) {
  const home = findHome();
  const language = findLanguage(home);
  const texts = cliTexts[language];
  const program = new CarakaCommand(language, 'caraka')
    .description(texts.about)
    .version(version, '-v, --version', texts.version)
    .helpOption('-h, --help', texts.help)
    .helpCommand('help [command]', texts.help)
    .configureHelp({ styleTitle: (title) => texts.titles[title as keyof typeof texts.titles] ?? title })
    .showHelpAfterError(texts.seeHelp)
    .exitOverride(({ exitCode }) => process.exit(exitCode && EXIT_USAGE));
  const requestedVerb = words.find((word) => word !== 'help' && !word.startsWith('-'));
  for (const [name, load] of Object.entries(VERBS)) {
    const command = program.command(name, { hidden: name === 'welcome' }).description(texts.verbs[name as VerbName]);
    if (GATEWAY_VERBS.includes(name))
      command.hook('preAction', async () =>
        (await import('./common/joined.ts')).refuseOnJoinedMachine({ home, language }, name),
      );
    // Only the verb in use is loaded, except by `completion`, which needs the definition of every verb.
    if (name === requestedVerb || requestedVerb === 'completion')
      (await load()).defineVerb(command, { home, language });
  }
  await program.parseAsync(words.length ? words : ['--help'], { from: 'user' });
}

// EPIPE means that a reader such as `head` has closed the pipe, which is not a failure.
process.stdout.on('error', (error: NodeJS.ErrnoException) => process.exit(error.code === 'EPIPE' ? 0 : 1));

main(process.argv.slice(2)).then(
  () => exit(),
  async (error) => exit((await import('./failure.ts')).reportFailure(error)),
);
