import { dropOutdatedSandboxSwitches } from '../../core/workspaces/sandbox.ts';
import type { Module } from '../../kernel/context.ts';

export const sandbox: Module = { onStart: dropOutdatedSandboxSwitches };
