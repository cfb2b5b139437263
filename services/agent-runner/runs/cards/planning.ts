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
 * Whether the call only drafts a plan. It may write a new plan file, or one in `drafts`, which holds those that this
 * session created. Overwriting any other file needs a card.
 */
export function isPlanning(preset: Preset, drafts: Set<string>, call: AgentToolCall) {
  const planningConfig = preset.acp?.planning;
  if (!planningConfig) return false;
  if (call.name === planningConfig.tool) return !Object.keys(fieldsOf(call.rawInput)).length;

  const folder = expandTilde(planningConfig.folder);
  const { file_path, path: inputPath = file_path } = fieldsOf(call.rawInput);
  const path = join(folder, basename(String(inputPath)));
  const paths = [
    inputPath,
    file_path ?? inputPath,
    ...[...(call.locations ?? []), ...diffsOf(call)].map((location) => location.path),
  ];
  if (paths.some((otherPath) => otherPath !== path) || !path.endsWith('.md')) return false;
  if (assess(call, { workspace: folder, language: 'en' }).scope !== 'edits') return false;

  const existingStats = lstatSync(path, { throwIfNoEntry: false });
  if (existingStats && !(existingStats.isFile() && existingStats.nlink === 1 && drafts.has(path))) return false;
  drafts.add(path);
  return true;
}
