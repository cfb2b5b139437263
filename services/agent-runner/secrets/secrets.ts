// The secrets of every workspace in use. One scrubber learns them all. It keeps a secret that has been removed from
// its file, since an agent may still remember it.
import { existsSync } from 'node:fs';
import { mainWorkspaceOf } from '../../../shared/base/forks.ts';
import type { Service } from '../../../shared/runtime/service.ts';
import { type Checkout, findWorkspace } from '../workspaces/find.ts';
import { secretsInEnvironment } from './values.ts';
import { SecretWatch } from './watch.ts';

export class Secrets {
  /** One watch for each checkout, by its path. */
  private readonly watches = new Map<string, SecretWatch>();

  constructor(private readonly service: Service) {
    service.scrubber.learn(secretsInEnvironment(process.env));
  }

  /** A fork's watch covers its main workspace too, where the agent can read the git-ignored files that a fork lacks. */
  watch({ slug, path, fork }: Checkout) {
    const known = this.watches.get(path);
    if (known) return known;
    for (const folder of this.watches.keys()) if (!existsSync(folder)) this.watches.delete(folder);
    const main = this.service.config.workspaces.filter((each) => fork && each.slug === mainWorkspaceOf(slug));
    const watch = new SecretWatch(this.service, [path, ...main.map((each) => each.path)]);
    this.watches.set(path, watch);
    return watch;
  }

  /** Resolves once the scrubber knows the workspace's secrets. Await it before anything from the workspace is shown. */
  search(slug: string) {
    return this.find(slug)?.search();
  }

  /** Like `search`, but synchronous, for an order that later orders must not overtake. */
  searchSync(slug: string) {
    const watch = this.find(slug);
    void watch?.search();
    watch?.finishSearchSync();
  }

  /** Undefined if the workspace cannot be found. The order's own handler reports that. */
  private find(slug: string) {
    try {
      return this.watch(findWorkspace(this.service, slug));
    } catch {
      return undefined;
    }
  }
}
