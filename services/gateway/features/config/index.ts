// The config feature applies edits of config.yaml while Caraka runs, and adds workspaces from the chat.
import type { Module } from '../../kernel/context.ts';
import { addChoice, findProject, onProjectAdded, onProjectsFound, projectChoice } from './add.ts';
import { considerEdit, editChoice } from './edits.ts';
import { endLostRuns, endRunsOfLostRights } from './lost-runs.ts';

export const config: Module = {
  choices: [editChoice, projectChoice, addChoice],
  results: { 'project.find': onProjectsFound, 'project.add': onProjectAdded },
  addWorkspace: findProject,
  onConfigFileChanged: considerEdit,
  onConfigChanged: endLostRuns,
  onRightsChanged: endRunsOfLostRights,
};
