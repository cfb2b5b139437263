import { expect, it } from 'vitest';
import { RecentChanges } from '../../../../services/agent-runner/outbound/recent-changes.ts';

it('does not release a change that a second opening reads again, since the first may still be reading it', () => {
  const recent = new RecentChanges();
  const released = [];
  const keep = (folder) => recent.keep('fork', { folder }, () => released.push(folder));
  expect([keep('first').folder, keep('second').folder]).toEqual(['first', 'first']);
  expect(released).toEqual(['second']);
});
