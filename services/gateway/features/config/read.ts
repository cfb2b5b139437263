// Reads an edit of config.yaml, and finds what is wrong with it.

import { SetupError } from '../../../../shared/base/errors.ts';
import type { ConfigVersion } from '../../../../shared/config/applied.ts';
import { findMistypedValues } from '../../../../shared/runtime/mistyped.ts';
import { findWorkspace } from '../../core/workspaces/workspaces.ts';
import { readConfigFile } from '../../kernel/config/apply.ts';
import type { Gateway } from '../../kernel/context.ts';
import { configEditTexts } from './texts.ts';

/** Describes a new workspace whose slug a joined machine is using. Applying it would take that slug's chats from there. */
function findSlugOfMachine(gw: Gateway, { config }: ConfigVersion) {
  const { slug, machine } =
    config.workspaces.map(({ slug }) => findWorkspace(gw, slug)).find((old) => old?.machine) ?? {};
  return slug && machine ? configEditTexts[gw.language].slugOnMachine(slug, machine) : undefined;
}

/** Returns config.yaml, or the reason in plain text why it cannot be used. */
export function readEdit(gw: Gateway): ConfigVersion | { problem: string } {
  try {
    const edit = readConfigFile(gw);
    const problem = findSlugOfMachine(gw, edit) ?? findMistypedValues(gw.home, gw.config, edit.config);
    return problem ? { problem } : edit;
  } catch (error) {
    if (error instanceof SetupError) return { problem: error.message };
    throw error;
  }
}
