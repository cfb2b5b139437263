// Settings: the commands that pick a chat's workspace, and a session's agent, model and mode.

import type { Module } from '../../kernel/context.ts';
import { agentCommandsCommand, modeCommand, modelCommand, settingChoice, switchCommand } from './agent.ts';
import { workspaceCommand } from './workspace.ts';

export const settings: Module = {
  commands: [workspaceCommand, modelCommand, modeCommand, switchCommand, agentCommandsCommand],
  choices: [settingChoice],
};
