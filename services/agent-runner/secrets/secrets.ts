// The secrets of every workspace in use. One scrubber learns them all. It keeps a secret that has been removed from
// its file, since an agent may still remember it.
import { existsSync } from 'node:fs';
import { mainWorkspaceOf } from '../../../shared/base/forks.ts';
import type { Service } from '../../../shared/runtime/service.ts';
import { type Checkout, findWorkspace } from '../workspaces/find.ts';
import { secretsInEnvironment } from './values.ts';
import { SecretWatch } from './watch.ts';

export class Secrets {
  /** The `SecretWatch` of each workspace or fork, keyed by its folder. */
  private readonly watches = new Map<string, SecretWatch>();

  constructor(private readonly service: Service) {
    service.scrubber.learn(secretsInEnvironment(process.env));
  }

  /**
   * Returns the checkout's watch, creating it if needed. A fork's watch also covers the main workspace, because the
   * agent can read git-ignored files such as `.env` there.
   */
  watch({ slug, path, fork }: Checkout) {
    const existingWatch = this.watches.get(path);
    if (existingWatch) return existingWatch;
    for (const folder of this.watches.keys()) if (!existsSync(folder)) this.watches.delete(folder);
    const mainWorkspaces = this.service.config.workspaces.filter(
      (workspace) => fork && workspace.slug === mainWorkspaceOf(slug),
    );
    const watch = new SecretWatch(this.service, [path, ...mainWorkspaces.map((workspace) => workspace.path)]);
    this.watches.set(path, watch);
    return watch;
  }

  /** Resolves once the scrubber knows the workspace's secrets. Await it before anything from the workspace is shown. */
  search(slug: string) {
    return this.find(slug)?.search();
  }

  /** Like `search`, but blocking. Use it where an `await` would let the gateway's later orders run first. */
  searchSync(slug: string) {
    const watch = this.find(slug);
    void watch?.search();
    watch?.finishSearchSync();
  }

  /** Returns the workspace's `SecretWatch`, or undefined if no workspace has this slug. */
  private find(slug: string) {
    try {
      return this.watch(findWorkspace(this.service, slug));
    } catch {
      return undefined;
    }
  }
}
