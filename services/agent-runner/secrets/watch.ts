// Keeps the scrubber up to date with one checkout's credential files, without holding up the runner.
import { resolve } from 'node:path';
import { expandTilde } from '../../../shared/base/home.ts';
import type { Service } from '../../../shared/runtime/service.ts';
import { commandOf, pathsIn, type ToolCall } from '../assess/call.ts';
import { CredentialFiles } from './files.ts';

/** A step is about one system call, so this many take about a millisecond. */
const STEPS_AT_ONCE = 200;
/** Bounds the time spent on a long script. */
const MAX_COMMAND_WORDS = 100;

/** The words of a shell command, any of which may be a file's path. */
const wordsIn = (command: string) => [...new Set(command.match(/[^\s"'`;&|<>()=]+/g))].slice(0, MAX_COMMAND_WORDS);

/** Advances a scan by up to `maxSteps`, and returns whether it has finished. */
function advance(scan: Generator, maxSteps: number) {
  for (let step = 0; step < maxSteps; step++) if (scan.next().done) return true;
  return false;
}

export class SecretWatch {
  /** The search under way, if there is one. The agent's text waits for it. */
  searching?: Promise<void>;
  private readonly files: CredentialFiles;
  private scan?: Generator;
  private resolveSearch = () => {};
  private hasSearched = false;
  /** Whether the agent may already know a secret that the search under way has yet to find. */
  private mayMissSecrets = false;

  /** The first of `roots` is the checkout. */
  constructor(
    service: Service,
    private readonly roots: [string, ...string[]],
  ) {
    this.files = new CredentialFiles(service, roots);
  }

  /** Looks through every folder, in the background. A search under way starts over, and keeps what it has listed. */
  search() {
    this.scan?.return(undefined);
    this.scan = this.files.scan();
    if (!this.searching) {
      this.searching = new Promise((done) => {
        this.resolveSearch = done;
      });
      this.continueSoon(this.searching);
    }
    return this.searching;
  }

  /** A resumed session may remember a secret from before this runner started. */
  beforeTurn({ resumed }: { resumed: boolean }) {
    if (resumed && !this.hasSearched) this.mayMissSecrets = true;
    void this.search();
  }

  /** Learns from the files that a call named. Any call but a plain read or edit may have seen other files too. */
  afterCall(call: ToolCall) {
    const [root] = this.roots;
    const paths = pathsIn(call).filter((path) => typeof path === 'string');
    const command = commandOf(call);
    for (const path of [...paths, ...wordsIn(command ?? '')])
      this.files.readNamed(resolve(root, expandTilde(path)), root);
    const sawOnlyNamedFiles =
      paths.length > 0 && command === undefined && (call.kind === 'read' || call.kind === 'edit');
    if (!sawOnlyNamedFiles) this.afterAnyAccess();
  }

  /** Call this when the agent may have written or read any file. */
  afterAnyAccess() {
    this.mayMissSecrets = true;
    void this.search();
  }

  /** A card waits for a search only if the agent may know more than the scrubber does. */
  async beforeCard() {
    if (this.mayMissSecrets) await this.searching;
    this.quickSearch();
  }

  /** Synchronously checks the known files and the top folders. In most workspaces that covers every folder. */
  quickSearch() {
    const scan = this.files.scan();
    advance(scan, STEPS_AT_ONCE);
    scan.return(undefined);
  }

  /** Finishes the search under way synchronously, for a caller whose messages would be reordered if it waited. */
  finishSearchSync() {
    if (this.scan) this.step(Number.POSITIVE_INFINITY);
    this.quickSearch();
  }

  private continueSoon(search: Promise<void>) {
    setImmediate(() => {
      if (this.searching !== search) return;
      this.step(STEPS_AT_ONCE);
      this.continueSoon(search);
    });
  }

  private step(maxSteps: number) {
    if (!this.scan || !advance(this.scan, maxSteps)) return;
    this.scan = undefined;
    this.searching = undefined;
    this.hasSearched = true;
    this.mayMissSecrets = false;
    this.resolveSearch();
  }
}
