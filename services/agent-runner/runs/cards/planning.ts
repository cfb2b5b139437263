// Recognises the tool calls with which an agent drafts a plan. Those calls need no approval, because they do not touch
// the workspace and the finished plan gets its own card.
import { lstatSync } from 'node:fs';
import { basename, join } from 'node:path';
import { expandTilde } from '../../../../shared/base/home.ts';
import type { Preset } from '../../../../shared/presets/presets.ts';
import type { AgentToolCall } from '../../agents/agent.ts';
import { diffsOf, fieldsOf } from '../../assess/call.ts';
import { assess } from '../../assess/index.ts';

/**
 * Whether the tool call only drafts a plan, and so needs no approval. Such a call may create a plan file, or rewrite
 * one of `drafts`, the plan files that this session created earlier.
 */
export function isPlanning(preset: Preset, drafts: Set<string>, call: AgentToolCall) {
  const planningConfig = preset.acp?.planning;
  if (!planningConfig) return false;
  if (call.name === planningConfig.tool) return !Object.keys(fieldsOf(call.rawInput)).length;

  const planFolder = expandTilde(planningConfig.folder);
  const { file_path, path: inputPath = file_path } = fieldsOf(call.rawInput);
  const path = join(planFolder, basename(String(inputPath)));
  const paths = [
    inputPath,
    file_path ?? inputPath,
    ...[...(call.locations ?? []), ...diffsOf(call)].map((location) => location.path),
  ];
  if (paths.some((otherPath) => otherPath !== path) || !path.endsWith('.md')) return false;
  if (assess(call, { workspace: planFolder, language: 'en' }).scopes?.[0]?.kind !== 'edits') return false;

  const existingStats = lstatSync(path, { throwIfNoEntry: false });
  if (existingStats && !(existingStats.isFile() && existingStats.nlink === 1 && drafts.has(path))) return false;
  drafts.add(path);
  return true;
}
