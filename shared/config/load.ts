import { resolve } from 'node:path';
import { parse } from 'yaml';
import * as z from 'zod/v4';
import { SetupError } from '../errors.ts';
import { readText } from '../files.ts';
import { expandTilde, type Home } from '../home.ts';
import { Config } from './schema.ts';

/** The config, with defaults filled in and absolute workspace paths. Throws a SetupError. */
export function loadConfig(home: Home): Config {
  const parsed = Config.safeParse(parse(readText(home.config) ?? ''));
  if (!parsed.success) throw new SetupError(`${home.config}: ${z.prettifyError(parsed.error)}`);
  for (const workspace of parsed.data.workspaces) workspace.path = resolve(home.root, expandTilde(workspace.path));
  return parsed.data;
}
