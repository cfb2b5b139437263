// Keeps the scrubber up to date with one checkout's credential files, without holding up the runner.
import { resolve } from 'node:path';
import { expandTilde } from '../../../shared/base/home.ts';
import type { Service } from '../../../shared/runtime/service.ts';
import { type Call, commandOf, pathsIn } from '../assess/call.ts';
import { CredentialFiles } from './files.ts';

/** A step is about one system call, so this many take about a millisecond. */
const STEPS_AT_ONCE = 200;
/** Bounds the time spent on a long script. */
const MOST_COMMAND_WORDS = 100;

/** The words of a shell command, any of which may be a file's path. */
const wordsIn = (command: string) => [...new Set(command.match(/[^\s"'`;&|<>()=]+/g))].slice(0, MOST_COMMAND_WORDS);

/** Takes up to `most` steps, and says whether that ended the pass. */
function advance(pass: Generator, most: number) {
  for (let step = 0; step < most; step++) if (pass.next().done) return true;
  return false;
}

export class SecretWatch {
  /** The search under way, if there is one. The agent's text waits for it. */
  searching?: Promise<void>;
  private readonly files: CredentialFiles;
  private pass?: Generator;
  private announceEnd = () => {};
  private hasSearched = false;
  /** Whether the agent may already know a secret that the search under way has yet to find. */
  private isBehind = false;

  /** The first of `roots` is the checkout. */
  constructor(
    service: Service,
    private readonly roots: [string, ...string[]],
  ) {
    this.files = new CredentialFiles(service, roots);
  }

  /** Looks through every folder, in the background. A search under way starts over, and keeps what it has listed. */
  search() {
    this.pass?.return(undefined);
    this.pass = this.files.pass();
    if (!this.searching) {
      this.searching = new Promise((announce) => {
        this.announceEnd = announce;
      });
      this.continueSoon(this.searching);
    }
    return this.searching;
  }

  /** A resumed session may remember a secret from before this runner started. */
  beforeTurn({ resumed }: { resumed: boolean }) {
    if (resumed && !this.hasSearched) this.isBehind = true;
    void this.search();
  }

  /** Learns from the files that a call named. Any call but a plain read or edit may have seen other files too. */
  afterCall(call: Call) {
    const [root] = this.roots;
    const paths = pathsIn(call).filter((path) => typeof path === 'string');
    const command = commandOf(call);
    for (const path of [...paths, ...wordsIn(command ?? '')])
      this.files.readNamed(resolve(root, expandTilde(path)), root);
    const sawOnlyThose = paths.length > 0 && command === undefined && (call.kind === 'read' || call.kind === 'edit');
    if (!sawOnlyThose) this.afterAnyAccess();
  }

  /** Call this when the agent may have written or read any file. */
  afterAnyAccess() {
    this.isBehind = true;
    void this.search();
  }

  /** A card waits for a search only if the agent may know more than the scrubber does. */
  async beforeCard() {
    if (this.isBehind) await this.searching;
    this.checkNearby();
  }

  /** Checks the known files and the top folders at once, which in most workspaces is all of them. */
  checkNearby() {
    const pass = this.files.pass();
    advance(pass, STEPS_AT_ONCE);
    pass.return(undefined);
  }

  /** Finishes the search under way synchronously, for a caller whose messages would be reordered if it waited. */
  catchUp() {
    if (this.pass) this.step(Number.POSITIVE_INFINITY);
    this.checkNearby();
  }

  private continueSoon(search: Promise<void>) {
    setImmediate(() => {
      if (this.searching !== search) return;
      this.step(STEPS_AT_ONCE);
      this.continueSoon(search);
    });
  }

  private step(most: number) {
    if (!this.pass || !advance(this.pass, most)) return;
    this.pass = undefined;
    this.searching = undefined;
    this.hasSearched = true;
    this.isBehind = false;
    this.announceEnd();
  }
}
