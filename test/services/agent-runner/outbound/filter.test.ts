import { expect, it } from 'vitest';
import { scrubContent } from '../../../../services/agent-runner/outbound/filter.ts';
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
