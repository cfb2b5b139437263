// Tasks: the commands that start, watch, steer and stop work.
import type { Module } from '../../kernel/context.ts';
import { retryCommand, steerCommand } from './continue.ts';
import { newCommand } from './new.ts';
import { queueCommand, unqueueChoice } from './queue.ts';
import { stopCommand } from './stop.ts';

export const tasks: Module = {
  commands: [newCommand, stopCommand, steerCommand, retryCommand, queueCommand],
  choices: [unqueueChoice],
};
