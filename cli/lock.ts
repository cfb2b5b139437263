import type { Verb } from '../shared/cli-kit/verb.ts';
import { tellGateway } from './bridge/control.ts';

export const defineVerb: Verb = (command, context) =>
  command
    .argument('[workspace]')
    .examples('caraka lock', 'caraka lock shop')
    .action((workspace?: string) =>
      tellGateway(context, { type: 'lock', workspace: workspace?.replace(/^@/, '') || undefined }),
    );
