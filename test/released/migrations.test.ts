import { createHash } from 'node:crypto';
import { expect, it } from 'vitest';
import { AUDIT_KIND_SQL } from '../../shared/schema/audit-kinds.ts';
import { MIGRATIONS } from '../../shared/schema/migrations.ts';

/** The SHA-256 of each released migration's SQL. The first is as commit 4d9ab8d evaluates it. */
const RELEASED = [
  '3cc8c85536fc9156f6bd5750ba44f9fc3f8d506552c1c8f0772d1a1b2f1d02b3',
  '10d2d71ef83294fc1d2a8ba66d814d9f755cc07e20155633b3d201b5733420b8',
  '51166f079b098fae54e16e7ba1f68aeb166b975c315fd210a2c7b03f12ab76e5',
  'e6adeca24289ca49d4b830bbc5f9ab7a37d0223f550b603a68a1965a01cf29c0',
  '35fee9fb21a887c55b1563ba99e2f546116a660d1f4aa8b0c7b57d3933e41caa',
  'b92368cb990fdc43815dedb78cc4eae54ca30ea4f30392fa90c9ecfeacd1f465',
  'b6ddfc962aa3f66333dfd875c9ecd0411f4811623bb85767f594727e28844dc3',
  '565441d837d5a19bbb0c0789d0c6546a79defa85c28835c12370260fed939a03',
  '381c9e778862adae7eec766eb263067e5242b53c4429f1135d3ddc7de0a73349',
  '2930c9e52a4317adcb33e969ffb91fa8c9263dc827e2fe4871368799ea4a60da',
  'eb308de5174d13a03a551d87e624b32a33d209b218e85d9cdfcdc5f60e79fc20',
];

it('keeps every migration as it was released', () => {
  const hashes = MIGRATIONS.slice(0, RELEASED.length).map((sql) => createHash('sha256').update(sql).digest('hex'));
  expect(hashes, 'A released migration is never edited: add another.').toEqual(RELEASED);
});

it('indexes the audit log by the expression that its queries use', () => {
  expect(MIGRATIONS.findLast((sql) => sql.includes('CREATE INDEX audit_kind'))).toContain(AUDIT_KIND_SQL);
});
