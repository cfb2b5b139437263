// Keeps the scrubber up to date with one checkout's credential files, without holding up the runner.
import { resolve } from 'node:path';
import { expandTilde } from '../../../shared/base/home.ts';
import type { Service } from '../../../shared/runtime/service.ts';
import { commandOf, pathsIn, type ToolCall } from '../assess/call.ts';
import { CredentialFiles } from './files.ts';

/** A scan step is about one system call, so a batch blocks the event loop for about a millisecond. */
const SCAN_STEPS_PER_BATCH = 200;
/** Only this many words of a command are tried as file paths, so that a long script stays cheap. */
const MAX_COMMAND_WORDS = 100;

/** The words of a shell command, any of which may be a file's path. */
const wordsIn = (command: string) => [...new Set(command.match(/[^\s"'`;&|<>()=]+/g))].slice(0, MAX_COMMAND_WORDS);

/** Advances a scan by up to `maxSteps`, and returns whether it has finished. */
function advanceScan(scan: Generator, maxSteps: number) {
  for (let step = 0; step < maxSteps; step++) if (scan.next().done) return true;
  return false;
}

export class SecretWatch {
  /** Resolves when the running search for secrets ends. The agent's output waits for it. Unset if none is running. */
  searching?: Promise<void>;
  private readonly files: CredentialFiles;
  private scan?: Generator;
  private resolveSearch = () => {};
  private hasSearched = false;
  /** Whether the agent may know a secret that the running search has not found yet. */
  private mayMissSecrets = false;

  /** `roots` are the folders to scan. The first is the checkout in which the agent works. */
  constructor(
    service: Service,
    private readonly roots: [string, ...string[]],
  ) {
    this.files = new CredentialFiles(service, roots);
  }

  /** Starts a background scan of every folder for secrets. If a scan is already running, it starts over. */
  search() {
    this.scan?.return(undefined);
    this.scan = this.files.scan();
    if (!this.searching) {
      this.searching = new Promise((resolveSearch) => {
        this.resolveSearch = resolveSearch;
      });
      this.continueSoon(this.searching);
    }
    return this.searching;
  }

  /** Starts a search for secrets before the agent's turn. A resumed agent may already know some from earlier turns. */
  beforeTurn({ resumed }: { resumed: boolean }) {
    if (resumed && !this.hasSearched) this.mayMissSecrets = true;
    void this.search();
  }

  /**
   * Learns secrets from the files that a tool call named. If the call may have touched other files, as a shell command
   * can, it also rescans every folder.
   */
  afterCall(call: ToolCall) {
    const [root] = this.roots;
    const paths = pathsIn(call).filter((path) => typeof path === 'string');
    const command = commandOf(call);
    for (const path of [...paths, ...wordsIn(command ?? '')])
      this.files.learnFromNamedFile(resolve(root, expandTilde(path)), root);
    const touchedOnlyNamedFiles =
      paths.length > 0 && command === undefined && (call.kind === 'read' || call.kind === 'edit');
    if (!touchedOnlyNamedFiles) this.afterAnyAccess();
  }

  /** Rescans for secrets after the agent did something that could have read or written any file. */
  afterAnyAccess() {
    this.mayMissSecrets = true;
    void this.search();
  }

  /** Updates the scrubber before a card is shown. Waits for the full search only if the agent may know a new secret. */
  async beforeCard() {
    if (this.mayMissSecrets) await this.searching;
    this.quickSearch();
  }

  /** Synchronously checks the known files and the top folders. In most workspaces that covers every folder. */
  quickSearch() {
    const scan = this.files.scan();
    advanceScan(scan, SCAN_STEPS_PER_BATCH);
    scan.return(undefined);
  }

  /** Finishes the running search synchronously. Use it where an `await` would let later messages overtake this one. */
  finishSearchSync() {
    if (this.scan) this.advanceSearch(Number.POSITIVE_INFINITY);
    this.quickSearch();
  }

  private continueSoon(search: Promise<void>) {
    setImmediate(() => {
      if (this.searching !== search) return;
      this.advanceSearch(SCAN_STEPS_PER_BATCH);
      this.continueSoon(search);
    });
  }

  private advanceSearch(maxSteps: number) {
    if (!this.scan || !advanceScan(this.scan, maxSteps)) return;
    this.scan = undefined;
    this.searching = undefined;
    this.hasSearched = true;
    this.mayMissSecrets = false;
    this.resolveSearch();
  }
}
