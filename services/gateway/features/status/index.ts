import type { Module } from '../../kernel/context.ts';
import { statusCommand } from './command.ts';

export const status: Module = { commands: [statusCommand] };
