import { expect, it } from 'vitest';
import { scrubContent, scrubContentWithPauses } from '../../../../services/agent-runner/outbound/filter.ts';
import { createScrubber } from '../../../support/config.ts';
import { TOKEN } from '../workspace.ts';

const scrubber = createScrubber(['Tr0ub4dor9xQ']);
const KEY = `-----${'BEGIN'} PRIVATE KEY-----\n§\n-----END PRIVATE KEY-----`;

it.each([
  "export const routes = { resetPassword: '/reset-password' };",
  'await login({ user: "bo", password: "hunter22" });',
  'POSTGRES_PASSWORD=postgres',
  'postgres://shop:shop@localhost/shop',
  'curl -H "Authorization: Bearer test-token-1"',
])('leaves a file as it is where only a name suggests a secret: %s', (source) => {
  const content = Buffer.from(source);
  expect(scrubContent(scrubber, content)).toEqual({ content, isText: true, redacted: false });
  expect(scrubContent(scrubber, Buffer.from(`\0${source}`))).toMatchObject({ isText: false, redacted: false });
});

it.each([
  ['a known value', 'connect("§")', 'Tr0ub4dor9xQ'],
  ['a token', 'use("§")', TOKEN],
  ['a private key', KEY, 'Ab1c'.repeat(16)],
])('redacts %s in a file, and says so', (_, form, secret) => {
  const { content, redacted } = scrubContent(scrubber, Buffer.from(form.replace('§', secret)));
  expect([content.toString(), redacted]).toEqual([form.replace('§', '[redacted]'), true]);
});

it.each([2 ** 17 - 5, 2 ** 17 + 2 ** 15 - 5, 500_000])('finds a secret %i bytes into a large file', async (offset) => {
  const file = (secret) => `${' '.repeat(offset)}${secret}${' '.repeat(200_000)}`;
  const { content } = await scrubContentWithPauses(scrubber, Buffer.from(file(TOKEN)));
  expect(content.equals(Buffer.from(file('[redacted]')))).toBe(true);
  expect(await scrubContentWithPauses(scrubber, Buffer.from(file(TOKEN), 'utf16le'))).toBeUndefined();
});

it('lets other work go on while it searches a large file', async () => {
  let hasOtherWorkRun = false;
  setImmediate(() => {
    hasOtherWorkRun = true;
  });
  await scrubContentWithPauses(scrubber, Buffer.alloc(2 ** 20, 'word '));
  expect(hasOtherWorkRun).toBe(true);
});
