// Finds the credential files under some folders, and learns their secrets. A folder is listed again, and a file read
// again, only once it has changed.
import { opendirSync, readFileSync, type Stats, statSync } from 'node:fs';
import { relative, sep } from 'node:path';
import type { Service } from '../../../shared/runtime/service.ts';
import { isPlainWord } from '../../../shared/scrub/looks.ts';
import { isIgnoredSecret } from '../assess/index.ts';
import { isCredential, relativeIfInside } from '../assess/paths.ts';
import { CommittedWords } from './committed.ts';
import { secretsInFile } from './values.ts';

const MAX_FILE_BYTES = 2 ** 20;
/** Limits the scan of a workspace that is a whole disk. The deepest folders are the ones left out. */
const MAX_FOLDERS = 100_000;
/** Dependency folders, whose example keys are not real secrets. */
const DEPENDENCY_FOLDERS = new Set(['node_modules', 'site-packages', '__pycache__', '.venv']);
/** Source code and prose are not credential files, even in a folder named `secrets`. */
const SOURCE_FILE =
  /(?<!wp-config)\.(?:[cm]?[jt]sx?|py|rb|go|rs|java|kt|cs|c|h|cpp|php|swift|vue|svelte|html|s?css|mdx?)$/i;
/** Matches settings files, and files with no extension (often keys). Logs and data would give false positives. */
const SETTINGS_FILE = /\.(?:ya?ml|json[c5]?|toml|ini|cfg|cnf|conf|config|properties|xml|env|local)$|[\\/]\.?[^.\\/]+$/i;

interface ScannedFolder {
  path: string;
  /** The folder's path from the scanned root, with a trailing separator. Empty for the root itself. */
  relativePath: string;
  fingerprint?: string;
  folders: Map<string, ScannedFolder>;
}

export const isCredentialFile = (relativePath: string) => isCredential(relativePath) && !SOURCE_FILE.test(relativePath);

function statsOf(path: string) {
  try {
    return statSync(path, { throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}

/**
 * Returns a string for detecting that a file has changed. Returns undefined if the file changed a moment ago, because a
 * second change could still get the same timestamp and go unnoticed.
 */
function fingerprintOf({ ino, size, ctimeMs }: Stats) {
  const timestampPrecisionMs = ctimeMs % 1000 ? 20 : 2000;
  return Math.abs(Date.now() - ctimeMs) < timestampPrecisionMs ? undefined : `${ino} ${size} ${ctimeMs}`;
}

export class CredentialFiles {
  private readonly roots: ScannedFolder[];
  private readonly committedWords: CommittedWords;
  /** The files that secrets were learned from, by absolute path. */
  private readonly files = new Map<string, { relativePath: string; fingerprint?: string }>();

  constructor(
    private readonly service: Service,
    roots: [string, ...string[]],
  ) {
    this.committedWords = new CommittedWords(service, roots[0]);
    this.roots = roots.map((path) => ({ path, relativePath: '', folders: new Map() }));
  }

  /** Checks the known files, then every folder, shallowest first. Yields after each step, and may be left unfinished. */
  *scan() {
    for (const [path, { relativePath }] of this.files) {
      this.learnFrom(path, relativePath);
      yield;
    }
    const folderQueue = [...this.roots];
    for (const folder of folderQueue) {
      const stats = statsOf(folder.path);
      const fingerprint = stats && fingerprintOf(stats);
      if (stats && (fingerprint === undefined || fingerprint !== folder.fingerprint))
        yield* this.listFolder(folder, fingerprint);
      if (stats && folderQueue.length < MAX_FOLDERS)
        for (const subfolder of folder.folders.values()) folderQueue.push(subfolder);
      yield;
    }
  }

  /** Learns from a file that a tool call has named, if it is a credential file or a git-ignored settings file. */
  learnFromNamedFile(path: string, checkout: string) {
    const relativePath = relative(checkout, path);
    if (isCredentialFile(relativePath) || this.files.has(path) || this.isIgnoredSettings(path))
      this.learnFrom(path, relativePath);
  }

  private isIgnoredSettings(path: string) {
    if (!SETTINGS_FILE.test(path) || !statsOf(path)?.isFile()) return false;
    const root = this.roots.find((rootFolder) => relativeIfInside(rootFolder.path, path) !== undefined);
    return root !== undefined && isIgnoredSecret(root.path, path);
  }

  private learnIfCredential(path: string, relativePath: string) {
    if (isCredentialFile(relativePath)) this.learnFrom(path, relativePath);
  }

  private learnFrom(path: string, relativePath: string) {
    const stats = statsOf(path);
    if (!stats) {
      this.files.delete(path);
      return;
    }
    const fingerprint = fingerprintOf(stats);
    const isUnchanged = fingerprint !== undefined && fingerprint === this.files.get(path)?.fingerprint;
    this.files.set(path, { relativePath, fingerprint });
    // Skip unchanged and huge files. Skip pipes and devices too, since reading one may never end.
    if (isUnchanged || !stats.isFile() || stats.size > MAX_FILE_BYTES) return;
    try {
      const fileBytes = readFileSync(path);
      const text = new TextDecoder(fileBytes.toString('hex', 0, 2) === 'fffe' ? 'utf-16le' : 'utf-8').decode(fileBytes);
      const secrets = text.includes('\0') ? [] : secretsInFile(relativePath, text);
      this.service.scrubber.learn(secrets);
      for (const word of secrets.filter(isPlainWord)) this.committedWords.check(word);
    } catch (error) {
      this.service.log.warn('credential file not read', { relativePath, error });
    }
  }

  private *listFolder(folder: ScannedFolder, fingerprint: string | undefined) {
    const folders = new Map<string, ScannedFolder>();
    for (const entry of entriesOf(folder.path)) {
      const { name } = entry;
      const [path, relativePath] = [folder.path + sep + name, folder.relativePath + name];
      if (name === '.git') this.learnIfCredential(`${path}${sep}config`, `${relativePath}${sep}config`);
      else if (!entry.isDirectory()) this.learnIfCredential(path, relativePath);
      else if (!DEPENDENCY_FOLDERS.has(name) && path !== this.service.home.root)
        folders.set(name, folder.folders.get(name) ?? { path, relativePath: relativePath + sep, folders: new Map() });
      yield;
    }
    Object.assign(folder, { fingerprint, folders });
  }
}

/** Yields a folder's entries one at a time, so that a huge folder blocks nothing. Yields none if it cannot be listed. */
function* entriesOf(path: string) {
  try {
    const folderHandle = opendirSync(path);
    try {
      for (let entry = folderHandle.readSync(); entry; entry = folderHandle.readSync()) yield entry;
    } finally {
      folderHandle.closeSync();
    }
  } catch {
    return;
  }
}
