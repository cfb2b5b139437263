// The secrets of every workspace in use. One scrubber learns them all. It keeps a secret that has been removed from
// its file, since an agent may still remember it.
import { existsSync } from 'node:fs';
import { mainOf } from '../../../shared/base/forks.ts';
import type { Service } from '../../../shared/runtime/service.ts';
import type { Order } from '../../../shared/wire/messages.ts';
import { type Checkout, findWorkspace } from '../agents/site.ts';
import { secretsInEnvironment } from './values.ts';
import { SecretWatch } from './watch.ts';

export class Secrets {
  /** By the checkout's path. */
  private readonly watches = new Map<string, SecretWatch>();

  constructor(private readonly service: Service) {
    service.scrubber.learn(secretsInEnvironment(process.env));
  }

  /** A fork's watch covers its main workspace too, where the agent can read the git-ignored files that a fork lacks. */
  watch({ slug, path, fork }: Checkout) {
    const known = this.watches.get(path);
    if (known) return known;
    for (const folder of this.watches.keys()) if (!existsSync(folder)) this.watches.delete(folder);
    const main = this.service.config.workspaces.filter((each) => fork && each.slug === mainOf(slug));
    const watch = new SecretWatch(this.service, [path, ...main.map((each) => each.path)]);
    this.watches.set(path, watch);
    return watch;
  }

  /** Starts a search for secrets if the order needs one. Returns the search if the order must wait for it. */
  prepareFor(order: Order) {
    switch (order.type) {
      case 'diff':
      case 'export':
      case 'fork.review':
      case 'fork.settle':
      case 'desk.list':
        return this.find(order.workspace)?.search();
      case 'warm':
        void this.find(order.workspace)?.search();
        return undefined;
      case 'desk.resume': {
        // Search synchronously: if this order waited, the session's next task could overtake it.
        const watch = this.find(order.workspace);
        void watch?.search();
        watch?.catchUp();
        return undefined;
      }
      default:
        return undefined;
    }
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
