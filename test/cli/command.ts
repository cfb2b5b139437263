import { bundle } from '../support/services.ts';
import { launch } from './fixture.ts';

/** The `caraka` command in that environment. Words may hold spaces. */
export const commandIn =
  (env: NodeJS.ProcessEnv) =>
  (...words: string[]) =>
    launch([bundle('caraka'), ...words], env).done;
