// Recognises the calls with which an agent drafts a plan. They do not touch the workspace and need no card, since the
// finished plan gets one.
import { lstatSync } from 'node:fs';
import { basename, join } from 'node:path';
import { expandTilde } from '../../../../shared/base/home.ts';
import type { Preset } from '../../../../shared/presets/presets.ts';
import type { AgentToolCall } from '../../agents/agent.ts';
import { diffsOf, fieldsOf } from '../../assess/call.ts';
import { assess } from '../../assess/index.ts';

/** `drafts` has the plan files that the session created. Any other existing file in the folder belongs to somebody else. */
export function isPlanning(preset: Preset, drafts: Set<string>, call: AgentToolCall) {
  const planning = preset.acp?.planning;
  if (!planning) return false;
  if (call.name === planning.tool) return !Object.keys(fieldsOf(call.rawInput)).length;

  const folder = expandTilde(planning.folder);
  const { file_path, path: named = file_path } = fieldsOf(call.rawInput);
  const path = join(folder, basename(String(named)));
  const paths = [named, file_path ?? named, ...[...(call.locations ?? []), ...diffsOf(call)].map((each) => each.path)];
  if (paths.some((each) => each !== path) || !path.endsWith('.md')) return false;
  if (assess(call, { workspace: folder, language: 'en' }).scope !== 'edits') return false;

  const existing = lstatSync(path, { throwIfNoEntry: false });
  if (existing && !(existing.isFile() && existing.nlink === 1 && drafts.has(path))) return false;
  drafts.add(path);
  return true;
}
