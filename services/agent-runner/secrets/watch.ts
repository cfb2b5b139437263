// Keeps the scrubber up to date with one checkout's credential files, without holding up the runner.
import { relative, resolve } from 'node:path';
import { expandTilde } from '../../../shared/home.ts';
import type { Service } from '../../../shared/service.ts';
import { type Call, commandOf, pathsIn } from '../assess/call.ts';
import { CredentialFiles } from './files.ts';

/** A step is about one system call, so this many take about a millisecond. */
const STEPS_AT_ONCE = 200;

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
      this.goOn(this.searching);
    }
    return this.searching;
  }

  /** A resumed session may remember a secret from before this runner started. */
  beforeTurn({ resumed }: { resumed: boolean }) {
    this.isBehind ||= resumed && !this.hasSearched;
    void this.search();
  }

  /** A tool that reads or edits the files it names has seen only those. */
  afterCall(call: Call) {
    const [root] = this.roots;
    const paths = pathsIn(call).flatMap((path) => (typeof path === 'string' ? resolve(root, expandTilde(path)) : []));
    for (const path of paths) this.files.read(path, relative(root, path));
    const isLimited = paths.length && commandOf(call) === undefined && (call.kind === 'read' || call.kind === 'edit');
    if (!isLimited) this.afterAnyAccess();
  }

  /** The agent may have made or read any file. */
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

  /** Finishes the search under way at once, for what cannot wait without falling out of order. */
  catchUp() {
    if (this.pass) this.step(Number.POSITIVE_INFINITY);
    this.checkNearby();
  }

  private goOn(search: Promise<void>) {
    setImmediate(() => {
      if (this.searching !== search) return;
      this.step(STEPS_AT_ONCE);
      this.goOn(search);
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
