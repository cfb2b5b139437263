import fc from 'fast-check';
import { expect, it } from 'vitest';
import { signOption, verifyOption } from '../../../services/gateway/core/choices/signing.ts';
import { bypassFor, judge } from '../../../services/gateway/features/approvals/policy.ts';
import { startInProcess } from '../../support/in-process.ts';

const settings = { seed: 7, numRuns: 3000 };
const either = fc.constantFrom('a', 'b');
const trust = fc.record({
  workspace: either,
  channel: fc.option(either),
  chat: either,
  sender: either,
  session: either,
  scope: fc.option(either, { freq: 2 }),
  bypass: fc.constantFrom(0, 1),
  expiresAt: fc.constantFrom(9, 10, 11, 11),
});
const standing = fc.record({
  ...Object.fromEntries(['workspace', 'session', 'channel', 'chat', 'sender'].map((name) => [name, either])),
  typed: fc.boolean(),
  inOperatorsOwnChat: fc.boolean(),
  readOnly: fc.boolean(),
  trusts: fc.array(trust, { minLength: 4 }),
  now: fc.constant(10),
});
const request = fc.record({
  risk: fc.constantFrom('read', 'ordinary', 'ordinary', 'high'),
  scope: fc.option(either, { nil: undefined }),
});

it('allows without a card only a read, or an ordinary request under a live trust of its own sender', () => {
  let trusted = 0;
  const property = fc.property(request, standing, (asked, run) => {
    const verdict = judge(asked, run);
    if (asked.risk === 'read') return void expect(verdict).toEqual({ action: 'allow' });
    if (run.readOnly) return void expect([verdict.action, bypassFor(run)]).toEqual(['refuse', undefined]);
    if (verdict.action !== 'allow') return void expect(verdict.action).toBe('ask');
    trusted++;
    const { workspace, channel, chat, sender, session } = run;
    expect([asked.risk, run.typed]).toEqual(['ordinary', true]);
    expect(verdict.trust).toMatchObject({ workspace, expiresAt: 11 });
    if (verdict.trust.channel) expect(verdict.trust).toMatchObject({ channel, chat, sender });
    else expect(run.inOperatorsOwnChat).toBe(true);
    if (verdict.trust.scope) expect(verdict.trust).toMatchObject({ scope: asked.scope, session });
  });
  fc.assert(property, settings);
  expect(trusted).toBeGreaterThan(20);
});

it('accepts a button only for the very choice and option that it was signed for', () => {
  const { gw } = startInProcess();
  const binding = {
    id: 'abcdefghijkl',
    kind: 'permission',
    channel: 'c',
    chat: '1',
    session: 's',
    principal: '1',
    digest: 'd',
  };
  const field = fc.constantFrom(...Object.keys(binding));
  const property = fc.property(
    fc.nat(24),
    field,
    fc.nat(32),
    fc.string({ maxLength: 2 }),
    (option, changed, at, other) => {
      const data = signOption(gw, binding, option);
      const altered = data.slice(0, at) + other + data.slice(at + 1);
      expect(verifyOption(gw, binding, data)).toBe(option);
      expect(verifyOption(gw, { ...binding, [changed]: 'otherwise123' }, data)).toBeUndefined();
      if (altered !== data) expect(verifyOption(gw, binding, altered)).toBeUndefined();
    },
  );
  fc.assert(property, { ...settings, numRuns: 500 });
});
