import { initTexts } from '../../../shared/cli-kit/init-texts.ts';
import { type Verb, wholeNumber } from '../../../shared/cli-kit/verb.ts';
import { REVIEW_PORT } from '../../../shared/config/schema.ts';
import { runInitReview } from './run.ts';
import { reviewTexts } from './texts.ts';

/** Adds `review` to `caraka init`, which has its own options already. */
export const defineInitReview: Verb = (init, context) => {
  const { language } = context;
  const { help } = reviewTexts[language];
  const command = init
    .command('review')
    .description(help.about)
    .option('--url <url>', help.url)
    .option('--port <port>', help.port(REVIEW_PORT), wholeNumber(language))
    .option('--no-input', initTexts[language].flags.noInput)
    .examples('caraka init review', 'caraka init review --url https://review.example.com');
  command.action(async () => {
    // Commander gives `init` its options wherever they stand, so they would be ignored without a word.
    const otherOption = init.options.find(
      (option) => option.long !== '--no-input' && init.getOptionValueSource(option.attributeName()) === 'cli',
    );
    if (otherOption) command.error(help.otherFlag(`--${otherOption.name()}`));
    await runInitReview(context, command.optsWithGlobals());
  });
};
