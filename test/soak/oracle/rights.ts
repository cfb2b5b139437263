// Replays the grants in the audit log's order. A request must pass without a card exactly when one of them covers it.
import { type Ask, type Complain, GRANTABLE, type Row, type Story } from '../record.ts';
import { isAllowWithoutCard } from './attempts.ts';

export function judgeRights({ tasks, configs }: Story, audit: Row[], complain: Complain) {
  const asks = new Map<string, Ask & { workspace: string }>();
  for (const { workspace, attempts } of tasks)
    for (const ask of attempts.flatMap((attempt) => attempt.asks)) asks.set(ask.command, { ...ask, workspace });
  /** The workspace of each grant that was made by a tap, by its id. */
  const tapped = new Map<string, string>();
  /** A grant is made in the transaction that allows its card's request. */
  let lastAllowed = '';
  let [configured] = configs.values();

  function basisFor(name: string) {
    const { command = '', workspace = '', isConfined } = asks.get(name) ?? {};
    if (isConfined) return 'sandbox';
    if (command.startsWith(GRANTABLE.inConfig) && configured.includes(workspace)) return 'grant';
    if (command.startsWith(GRANTABLE.byTap) && [...tapped.values()].includes(workspace)) return 'grant';
    return 'card';
  }

  for (const row of audit) {
    const { event, detail, at } = row;
    if (event === 'config.applied') {
      if (!configs.has(detail.sha256)) complain('unknown config', `row ${row.id}`);
      configured = configs.get(detail.sha256) ?? [];
    }
    if (event === 'request.allowed') lastAllowed = detail.name;
    if (event === 'trust.opened') {
      const { grantedAt = Infinity, workspace } = asks.get(lastAllowed) ?? {};
      if (grantedAt > at || workspace !== detail.workspace) complain('granted without a tap', JSON.stringify(detail));
      tapped.set(detail.trust, detail.workspace);
    }
    if (event === 'trust.closed') tapped.delete(detail.trust);
    if (event === 'request.asked' && basisFor(detail.name) !== 'card') complain('asked needlessly', detail.name);
    if (isAllowWithoutCard(row) && detail.by !== basisFor(detail.name))
      complain('allowed without a grant', `${detail.name}, by ${detail.by}`);
  }
}
