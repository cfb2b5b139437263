import { createHash } from 'node:crypto';
import { expect, it } from 'vitest';
import { MIGRATIONS } from '../../shared/schema/migrations.ts';

// The hash is of the SQL as commit 4d9ab8d evaluates it.
it('keeps the migration of 1.0.0 as it was released', () => {
  const hash = createHash('sha256').update(MIGRATIONS[0]).digest('hex');
  expect(hash, 'A released migration is never edited: add another.').toBe(
    '3cc8c85536fc9156f6bd5750ba44f9fc3f8d506552c1c8f0772d1a1b2f1d02b3',
  );
});
