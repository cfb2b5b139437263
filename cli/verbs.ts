import type { cliTexts } from '../shared/cli-kit/texts.ts';
import type { Verb } from '../shared/cli-kit/verb.ts';

export type VerbName = keyof (typeof cliTexts)['en']['verbs'];

/** Every verb, in the order of the help. A verb's summary is in `cliTexts`, and its file is loaded only on use. */
export const VERBS: Record<VerbName, () => Promise<{ defineVerb: Verb }>> = {
  init: () => import('./init/main.ts'),
  start: () => import('./start.ts'),
  stop: () => import('./stop.ts'),
  status: () => import('./status.ts'),
  chat: () => import('./chat/main.ts'),
  dashboard: () => import('./dashboard.ts'),
  ctl: () => import('./ctl.ts'),
  trust: () => import('./trust.ts'),
  lock: () => import('./lock.ts'),
  workspace: () => import('./workspace/main.ts'),
  people: () => import('./people/main.ts'),
  machine: () => import('./machine/main.ts'),
  join: () => import('./join/main.ts'),
  doctor: () => import('./doctor/main.ts'),
  agents: () => import('./agents/main.ts'),
  audit: () => import('./audit/main.ts'),
  mcp: () => import('./mcp.ts'),
  service: () => import('./service/main.ts'),
  backup: () => import('./backup/save.ts'),
  restore: () => import('./backup/restore.ts'),
  uninstall: () => import('./uninstall.ts'),
  completion: () => import('./completion.ts'),
  schema: () => import('./schema.ts'),
  welcome: () => import('./welcome.ts'),
};

/** The verbs that need the gateway or its database, which a joined machine does not have. */
export const GATEWAY_VERBS: string[] = [
  'chat',
  'dashboard',
  'trust',
  'lock',
  'people',
  'machine',
  'audit',
  'mcp',
  'backup',
  'restore',
] satisfies VerbName[];
