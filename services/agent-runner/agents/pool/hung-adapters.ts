// Adapters that hung at their handshake. Each try costs a long wait, so for a while the CLI route is taken at once.
import { mainWorkspaceOf } from '../../../../shared/base/forks.ts';
import { Silence } from '../../base/problem.ts';
import type { Site } from '../spec.ts';

const REMEMBERED_MS = 30 * 60_000;

/** An adapter whose preset has been mended is another one. */
const keyOf = ({ workspace, command, preset }: Site) =>
  JSON.stringify([mainWorkspaceOf(workspace.slug), command, preset.acp]);

export class Stalls {
  private readonly known = new Map<string, { why: string; until: number }>();

  note(site: Site, error: unknown) {
    if (error instanceof Silence)
      this.known.set(keyOf(site), { why: error.message, until: Date.now() + REMEMBERED_MS });
  }

  /** Why it is not worth trying, if it is not. */
  at(site: Site) {
    const stall = this.known.get(keyOf(site));
    return stall && Date.now() < stall.until ? stall.why : undefined;
  }
}
