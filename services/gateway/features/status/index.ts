// /status says what one session is doing or, outside a session, gives an overview of every workspace.

import type { Module } from '../../kernel/context.ts';
import { showCardChoice } from './cards.ts';
import { statusCommand } from './command.ts';

export const status: Module = {
  commands: [statusCommand],
  choices: [showCardChoice],
};
