// A secret that is a plain word, and that the repository's committed files contain too, is one of the project's
// ordinary words. Redacting it would hide parts of commands and answers, and protect nothing.
import type { Service } from '../../../shared/runtime/service.ts';
import { isCredential } from '../assess/paths.ts';
import { GitError, openRepository } from '../git/git.ts';

/** Searches HEAD and not the files on disk, where an agent may just have pasted a real password. */
async function isCommitted(folder: string, word: string) {
  const repository = await openRepository(folder);
  // The word goes in on stdin, because any user of the machine can see a process's arguments.
  const found = await repository?.git(['grep', '-lzIwF', '-f', '-', 'HEAD', '--'], { input: Buffer.from(word) });
  const paths = (found?.toString() ?? '').split('\0').filter(Boolean);
  return paths.some((path) => !isCredential(path.slice('HEAD:'.length)));
}

export class CommittedWords {
  private readonly checked = new Set<string>();
  /** One search runs at a time. */
  private queue = Promise.resolve();

  constructor(
    private readonly service: Service,
    private readonly folder: string,
  ) {}

  /** Has the scrubber allow `word` if it is committed. Nothing waits for git: until it answers, the word is redacted. */
  check(word: string) {
    if (this.checked.has(word)) return;
    this.checked.add(word);
    this.queue = this.queue.then(async () => {
      try {
        if (await isCommitted(this.folder, word)) this.service.scrubber.allowWord(word);
      } catch (error) {
        // `git grep` also fails when it finds nothing.
        if (!(error instanceof GitError)) this.service.log.warn('committed files not searched', { error });
      }
    });
  }
}
