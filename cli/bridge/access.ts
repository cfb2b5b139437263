// Checks file permissions before a start. Running Caraka with sudo leaves root-owned files in the home, and the
// services would crash on those without being able to log why.

import { accessSync, constants, existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { CHANNELS } from '../../services/channels.ts';
import { SetupError } from '../../shared/base/errors.ts';
import { shellQuote } from '../../shared/cli-kit/hint.ts';
import type { Context } from '../../shared/cli-kit/verb.ts';
import { allSecrets, keyFile } from '../../shared/secrets/secrets.ts';
import { runningTexts } from './texts.ts';

const { R_OK, W_OK } = constants;

export function refuseInaccessibleFiles({ home, language }: Context) {
  function requireAccess(mode: number, ...paths: string[]) {
    for (const path of paths) {
      try {
        accessSync(path, mode);
      } catch (error) {
        if ((error as NodeJS.ErrnoException).code === 'EACCES')
          throw new SetupError(runningTexts[language].noPermission(path, shellQuote(home.root)));
      }
    }
  }
  const filesIn = (folder: string) => (existsSync(folder) ? readdirSync(folder).map((name) => join(folder, name)) : []);

  requireAccess(
    R_OK | W_OK,
    home.root,
    home.run,
    home.secrets,
    home.logs,
    home.spool,
    home.inbox,
    home.forks,
    home.lock,
  );
  requireAccess(R_OK | W_OK, ...['', '-wal', '-shm'].map((suffix) => home.database + suffix));
  requireAccess(R_OK | W_OK, ...filesIn(home.run), ...filesIn(home.logs));
  requireAccess(
    R_OK,
    home.config,
    keyFile(home),
    ...allSecrets(CHANNELS).map(({ file: name }) => join(home.secrets, name)),
  );
}
