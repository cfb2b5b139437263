// Computes a digest of the code in a repository's agent setup: its hooks, MCP servers and helper commands. That code
// may run only while its digest is the one that the operator turned on.
import { readFileSync, statSync } from 'node:fs';
import { resolve } from 'node:path';
import { sha256 } from '../../../shared/base/ids.ts';
import { isFile } from '../../../shared/presets/overrides.ts';
import type { Preset } from '../../../shared/presets/presets.ts';
import { findHooksAndServers, hasCode, type SetupCode } from '../../../shared/presets/setup.ts';
import { stringsIn } from '../assess/call.ts';
import { relativeIfInside } from '../assess/paths.ts';
import type { AgentSite } from '../process/spawn.ts';
import type { Checkout } from '../workspaces/find.ts';

const MAX_HASHED_BYTES = 8 * 1024 * 1024;
/** Matches logs and databases. They are left out of the digest, since each change to one would end the grant. */
const DATA_FILE = /\.(log|jsonl|db|sqlite3?)$/;

export interface ProjectSite {
  workspace: Checkout;
  preset: Preset;
  sandbox?: AgentSite['sandbox'];
  /** The digest of the hooks, MCP servers and helper commands that the operator last turned on. */
  grantedCode?: string;
}

/** The workspace files that `code` mentions, such as scripts. Skips the target of a `>`, which changes at each run. */
function namedFiles(code: SetupCode, workspace: string, folderVariable: string) {
  const folderPattern = new RegExp(
    `\\$\\{${folderVariable}[^}]*\\}|\\$\\{?(${folderVariable}|PWD)\\}?|\\$\\([^()]*\\)(?="?/)`,
    'g',
  );
  const words = stringsIn(code).flatMap((text) => {
    const command = text.replace(folderPattern, '.').replace(/>+\s*[^\s;&|]+/g, '');
    const shellWords = command.match(/(?:"[^"]*"|'[^']*'|[^\s"';&|<()])+/g) ?? [];
    return [command, ...shellWords, ...command.split(/[\s;&|<()=`]+/)].map((word) => word.replace(/["']/g, ''));
  });
  const names = words.flatMap((word) => relativeIfInside(workspace, resolve(workspace, word)) || []);
  return [...new Set(names)].filter((name) => !DATA_FILE.test(name) && isFile(resolve(workspace, name))).sort();
}

function fingerprint(file: string) {
  const { size, ctimeMs } = statSync(file);
  try {
    if (size <= MAX_HASHED_BYTES) return sha256(readFileSync(file));
  } catch {
    // A file that cannot be read is identified like one that is too large.
  }
  return `${size} ${ctimeMs}`;
}

/**
 * Reads the repository's agent setup from disk. Its code is returned as `granted` if the operator turned on exactly
 * this version, and otherwise as `leftOut`. Undefined if the agent's preset describes no setup.
 */
export function inspectSetup({ workspace, preset, sandbox, grantedCode }: ProjectSite) {
  const section = preset.acp?.setup;
  if (!section) return undefined;
  const isSandboxed = Boolean(sandbox);
  const { code, ownHooks } = findHooksAndServers(section, { ...workspace, isSandboxed });
  if (!hasCode(code)) return { section, ownHooks };
  const files = namedFiles(code, workspace.path, section.folderVariable);
  // The digest has only relative paths, so that a fork shares its workspace's grant.
  const contents = files.map((name) => [name, fingerprint(resolve(workspace.path, name))]);
  const digest = sha256(JSON.stringify([code, contents, isSandboxed]));
  return digest === grantedCode
    ? { section, ownHooks, granted: code }
    : { section, ownHooks, leftOut: { code, files, digest } };
}
