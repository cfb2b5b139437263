// The steps that an agent takes to make a plan. They touch no workspace, and the plan itself gets the card.
import { lstatSync } from 'node:fs';
import { basename, join } from 'node:path';
import { expandTilde } from '../../../shared/base/home.ts';
import type { ToolCall } from '../agents/agent.ts';
import type { Lease } from '../agents/pool.ts';
import { diffsOf, fieldsOf } from '../assess/call.ts';
import { assess } from '../assess/index.ts';

/** The plan files that each session made. Any other that exists is somebody's own. */
const drafts = new WeakMap<object, Set<string>>();

export function isPlanning({ site, session }: Pick<Lease, 'site' | 'session'>, call: ToolCall) {
  const planning = site.preset.acp?.planning;
  if (!planning) return false;
  if (call.name === planning.tool) return !Object.keys(fieldsOf(call.rawInput)).length;

  const folder = expandTilde(planning.folder);
  const { file_path, path: named = file_path } = fieldsOf(call.rawInput);
  const path = join(folder, basename(String(named)));
  const paths = [named, file_path ?? named, ...[...(call.locations ?? []), ...diffsOf(call)].map((each) => each.path)];
  if (paths.some((each) => each !== path) || !path.endsWith('.md')) return false;
  if (assess(call, { workspace: folder, language: 'en' }).scope !== 'edits') return false;

  const own = drafts.get(session) ?? new Set();
  const existing = lstatSync(path, { throwIfNoEntry: false });
  if (existing && !(existing.isFile() && existing.nlink === 1 && own.has(path))) return false;
  drafts.set(session, own.add(path));
  return true;
}
