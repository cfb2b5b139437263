// The orders that a joined machine does not take from its gateway.
import type { Language } from '../../../../shared/base/catalogue.ts';
import { mainWorkspaceOf } from '../../../../shared/base/forks.ts';
import { Workspace } from '../../../../shared/config/schema.ts';
import type { Order } from '../../../../shared/wire/messages.ts';
import { joinedTexts } from './texts.ts';

const isSlugOrForkKey = (key: string) => Workspace.shape.slug.safeParse(mainWorkspaceOf(key)).success;

/** Says in markdown why the order is refused. Undefined if it is not. */
export function refusalOf(order: Order<'runner'>, language: Language) {
  const texts = joinedTexts[language];
  if (order.type === 'config.follow' || order.type === 'person.add') return texts.ownConfig;
  // Folders in the home are named after a workspace, and some are removed even when the config no longer has it.
  if ('workspace' in order && !isSlugOrForkKey(order.workspace)) return texts.notAWorkspace;
}
