// Stops redacting a plain-word password, such as `bookshop`, if the repository's committed files contain it too.
// Redacting such a word would hide parts of commands and answers, and protect nothing.
import type { Service } from '../../../shared/runtime/service.ts';
import { isCredential } from '../assess/paths.ts';
import { GitError, openRepository } from '../git/git.ts';

/** Whether a committed file has the word. Files on disk do not count: an agent may have pasted a password in one. */
async function isCommitted(folder: string, word: string) {
  const repository = await openRepository(folder);
  // Pass the word on stdin, because it may be a password and any user can see a process's arguments.
  const grepOutput = await repository?.git(['grep', '-lzIwF', '-f', '-', 'HEAD', '--'], { input: Buffer.from(word) });
  const paths = (grepOutput?.toString() ?? '').split('\0').filter(Boolean);
  return paths.some((path) => !isCredential(path.slice('HEAD:'.length)));
}

export class CommittedWords {
  private readonly checkedWords = new Set<string>();
  /** Chains the git searches, so that only one runs at a time. */
  private queue = Promise.resolve();

  constructor(
    private readonly service: Service,
    private readonly folder: string,
  ) {}

  /** Asks git in the background whether `word` is committed, and if so stops redacting it. */
  check(word: string) {
    if (this.checkedWords.has(word)) return;
    this.checkedWords.add(word);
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
