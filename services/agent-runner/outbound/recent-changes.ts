// The review page asks for a change's files a few at a time. The changes that it read last are kept for a while, so
// that each request need not compare all their files again.
import type { ChangeSource } from './reading.ts';

const KEPT_MS = 60_000;
const MAX_KEPT = 4;

export class RecentChanges {
  private readonly entries = new Map<string, { source: ChangeSource; timer: NodeJS.Timeout; release(): void }>();

  find(key: string) {
    const entry = this.entries.get(key);
    entry?.timer.refresh();
    return entry?.source;
  }

  /**
   * Returns the source to read from. One that is kept already stays, since another request may be reading it. `release`
   * is called once `source` is not needed.
   */
  keep(key: string, source: ChangeSource, release = () => {}) {
    const keptSource = this.find(key);
    if (keptSource) {
      release();
      return keptSource;
    }
    for (const oldKey of [...this.entries.keys()].slice(0, 1 - MAX_KEPT)) this.forget(oldKey);
    this.entries.set(key, { source, release, timer: setTimeout(() => this.forget(key), KEPT_MS).unref() });
    return source;
  }

  private forget(key: string) {
    const entry = this.entries.get(key);
    this.entries.delete(key);
    clearTimeout(entry?.timer);
    entry?.release();
  }
}
