// The secrets of every workspace in use. One scrubber learns them all, and forgets none that a file no longer holds,
// since an agent may still remember it.
import { existsSync } from 'node:fs';
import { mainOf } from '../../../shared/forks.ts';
import type { Service } from '../../../shared/service.ts';
import type { Order } from '../../../shared/wire/frames.ts';
import { type Checkout, findWorkspace } from '../agents/site.ts';
import { secretsInEnvironment } from './values.ts';
import { SecretWatch } from './watch.ts';

export class Secrets {
  /** By the checkout's path. */
  private readonly watches = new Map<string, SecretWatch>();

  constructor(private readonly service: Service) {
    service.scrubber.learn(secretsInEnvironment(process.env));
  }

  /** A fork has none of the files that git ignores, but its agent can read them in the workspace itself. */
  watch({ slug, path, fork }: Checkout) {
    const known = this.watches.get(path);
    if (known) return known;
    for (const folder of this.watches.keys()) if (!existsSync(folder)) this.watches.delete(folder);
    const main = this.service.config.workspaces.filter((each) => fork && each.slug === mainOf(slug));
    const watch = new SecretWatch(this.service, [path, ...main.map((each) => each.path)]);
    this.watches.set(path, watch);
    return watch;
  }

  /** Starts the search that an order calls for, and returns it if the order's result could show what it finds. */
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
        // The session's next task must not overtake this order.
        const watch = this.find(order.workspace);
        void watch?.search();
        watch?.catchUp();
        return undefined;
      }
      default:
        return undefined;
    }
  }

  /** The order itself says what is wrong with a workspace that cannot be found. */
  private find(slug: string) {
    try {
      return this.watch(findWorkspace(this.service, slug));
    } catch {
      return undefined;
    }
  }
}
