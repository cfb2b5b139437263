import { tellGateway } from './bridge/control.ts';
import { examples, type Verb } from './verb.ts';

export const define: Verb = (command, context) =>
  command
    .argument('[workspace]')
    .addHelpText('after', examples(context.language, 'caraka lock', 'caraka lock shop'))
    .action((workspace?: string) =>
      tellGateway(context, { type: 'lock', workspace: workspace?.replace(/^@/, '') || undefined }),
    );
