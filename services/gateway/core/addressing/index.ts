// Addressing: the cards that ask which workspace a message is for.

import type { Module } from '../../kernel/context.ts';
import { unknownWorkspaceChoice } from './at-name.ts';
import { workspaceChoice } from './which-workspace.ts';

export const addressing: Module = { choices: [workspaceChoice, unknownWorkspaceChoice] };
