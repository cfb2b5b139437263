import type { Runner } from '../../feature.ts';
import type { Checkout } from '../../workspaces/find.ts';

const REMEMBERED_MS = 60_000;

/**
 * Returns a function that gives a turn's diff once the scrubber knows the workspace's secrets. It keeps the last diff
 * for a while, because the review page asks for a turn's files a few at a time.
 */
export function rememberLastTurn({ checkpoints, secrets }: Runner) {
  async function read(checkout: Checkout, run: string) {
    const [diff] = await Promise.all([checkpoints.diffOf(checkout, [run]), secrets.search(checkout.slug)]);
    return diff;
  }
  let last: { key: string; diff: ReturnType<typeof read> } | undefined;
  let timer: NodeJS.Timeout | undefined;
  function forget() {
    last = undefined;
  }
  return async (checkout: Checkout, run: string) => {
    const key = `${run} ${checkout.slug}`;
    if (last?.key !== key) last = { key, diff: read(checkout, run) };
    clearTimeout(timer);
    timer = setTimeout(forget, REMEMBERED_MS).unref();
    const diff = await last.diff;
    if (diff.type === 'failed') forget();
    return diff;
  };
}
