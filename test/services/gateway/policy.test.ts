import fc from 'fast-check';
import { expect, it } from 'vitest';
import { signOption, verifyOption } from '../../../services/gateway/core/choices/signing.ts';
import { grantOfferFor } from '../../../services/gateway/features/approvals/grants/offer.ts';
import { judge, usableGrants } from '../../../services/gateway/features/approvals/grants/policy.ts';
import { startInProcess } from '../../support/in-process.ts';

const settings = { seed: 7, numRuns: 6000 };
/** Mostly `a`, so that grants often match the run. */
const name = fc.constantFrom('a', 'a', 'a', 'a', 'b');
const rarely = fc.constantFrom(false, false, false, false, true);
const value = fc.constantFrom('/x', '/x', '/x/y', '/xy');
const kind = fc.constantFrom('command', 'host', 'folder');
const grant = fc
  .record({
    limits: fc.oneof(
      fc.record({
        term: fc.constant('timed'),
        scope: fc.constantFrom('ordinary', 'bypass'),
        expiresAt: fc.constantFrom(9, 10, 11, 11),
      }),
      fc.record({ term: fc.constant('task'), scope: fc.oneof(kind, kind, fc.constant('ordinary')), run: name }),
      fc.record({ term: fc.constant('session'), scope: fc.constantFrom('host', 'consent') }),
      fc.record({ term: fc.constantFrom('lasting', 'config'), scope: kind, isSuspended: rarely }),
      fc.record({ term: fc.constant('lasting'), scope: fc.constant('sandbox'), isSuspended: rarely }),
    ),
    value,
    channel: fc.option(name),
    ...Object.fromEntries(['workspace', 'chat', 'sender', 'session'].map((field) => [field, name])),
  })
  .map(({ limits, ...fields }) => ({ ...fields, ...limits }));
const situation = fc
  .record({
    ...Object.fromEntries(['workspace', 'run', 'session', 'channel', 'chat', 'sender'].map((field) => [field, name])),
    origin: fc.constantFrom('typed', 'typed', 'schedule', 'forward'),
    inOperatorsOwnChat: fc.boolean(),
    readOnly: rarely,
    isGuest: rarely,
    needsSecondTap: rarely,
    isSandboxOn: fc.boolean(),
    grants: fc.array(grant, { minLength: 3 }),
  })
  .map((run) => ({
    ...run,
    ownChats: [run],
    typed: run.origin === 'typed',
    forwarded: run.origin === 'forward',
    now: 10,
  }));
const request = fc.record({
  form: fc.constantFrom('command', 'command', 'other', 'host', 'plan'),
  risk: fc.constantFrom('read', 'ordinary', 'ordinary', 'unknown', 'dangerous'),
  sandbox: fc.constantFrom(undefined, undefined, 'inside', 'leaves'),
  scopes: fc.option(fc.array(fc.record({ kind, value, mayLast: fc.boolean() }), { minLength: 1, maxLength: 2 }), {
    nil: undefined,
  }),
});

function expectGrantToBelongToRun(used, run) {
  const { workspace, channel, chat, sender, session } = run;
  expect(used.workspace).toBe(workspace);
  expect(used.isSuspended).toBeFalsy();
  if (used.term === 'task') expect(used.run).toBe(run.run);
  if (used.term === 'session') expect(used).toMatchObject({ session, sender });
  if (used.term !== 'timed') return;
  expect([run.origin, used.expiresAt]).toEqual(['typed', 11]);
  if (used.channel) expect(used).toMatchObject({ channel, chat, sender });
  else expect(run.inOperatorsOwnChat).toBe(true);
}

/** Checks that the grants may cover the request, and returns the rule by which they do. */
function ruleThatCovers(asked, grants) {
  const [{ scope, term }] = grants;
  if (asked.sandbox === 'inside' && (scope === 'sandbox' || term === 'timed')) return `inside, ${term}`;
  expect(asked.risk).not.toBe('dangerous');
  if (scope === 'ordinary' || scope === 'bypass') {
    expect(asked.risk).toBe('ordinary');
    expect([asked.sandbox, asked.form, ...(asked.scopes ?? []).map((each) => each.kind)].join()).not.toMatch(
      /leaves|host/,
    );
    return `ordinary, ${term}`;
  }
  expect(grants.map((used) => used.scope)).toEqual(asked.scopes.map((each) => each.kind));
  for (const [index, needed] of asked.scopes.entries()) {
    const used = grants[index];
    const isParentFolder = needed.kind === 'folder' && used.value === '/x' && needed.value === '/x/y';
    expect(used.value === needed.value || isParentFolder).toBe(true);
    expect(needed.mayLast || used.term === 'task' || used.term === 'session').toBe(true);
  }
  return `named, ${term}`;
}

it('allows without a card only a read, or what grants in force for that run cover', () => {
  const rulesSeen = new Set();
  const property = fc.property(request, situation, (asked, run) => {
    const verdict = judge(asked, run);
    if (run.readOnly || run.forwarded) expect(usableGrants(run)).toEqual([]);
    if (verdict.action !== 'allow') {
      expect(verdict.action).toBe(run.readOnly ? 'refuse' : 'ask');
    } else if (!verdict.grants.length) {
      expect([asked.risk, asked.sandbox === 'leaves', asked.form === 'host']).toEqual(['read', false, false]);
    } else {
      expect([run.readOnly, run.forwarded, asked.form === 'plan']).toEqual([false, false, false]);
      for (const used of verdict.grants) expectGrantToBelongToRun(used, run);
      rulesSeen.add(ruleThatCovers(asked, verdict.grants));
    }
  });
  fc.assert(property, settings);
  expect([...rulesSeen].sort()).toEqual([
    'inside, lasting',
    'inside, timed',
    'named, config',
    'named, lasting',
    'named, session',
    'named, task',
    'ordinary, task',
    'ordinary, timed',
  ]);
});

it("lets no grant skip a guest's card, and offers a guest none", () => {
  const property = fc.property(request, situation, (asked, run) => {
    const guestsRun = { ...run, isGuest: true };
    expect(judge(asked, guestsRun)).toEqual(judge(asked, { ...guestsRun, grants: [] }));
    expect([usableGrants(guestsRun), grantOfferFor(asked, guestsRun, true)]).toEqual([[], undefined]);
  });
  fc.assert(property, { ...settings, numRuns: 2000 });
});

it('lets no grant replace a second tap, and leaves work inside the sandbox as it was', () => {
  let overruledCount = 0;
  const property = fc.property(request, situation, (asked, generated) => {
    const run = { ...generated, needsSecondTap: true };
    const verdict = judge(asked, run);
    expect(usableGrants(run).filter(({ scope }) => scope === 'bypass' || scope === 'consent')).toEqual([]);
    const withOneTap = judge(asked, { ...run, needsSecondTap: false, grants: usableGrants(run) });
    const isInside = asked.sandbox === 'inside' && run.isSandboxOn;
    if (isInside) expect(verdict).toEqual(withOneTap);
    const isOutside = asked.sandbox === 'leaves' || (run.isSandboxOn && asked.form === 'command');
    if (isInside || (asked.risk !== 'dangerous' && !isOutside)) return;
    expect(verdict).toEqual(judge(asked, { ...run, grants: [] }));
    if (asked.form !== 'plan') expect(grantOfferFor(asked, run, true)).toBeUndefined();
    if (verdict.action !== withOneTap.action) overruledCount++;
  });
  fc.assert(property, settings);
  expect(overruledCount).toBeGreaterThan(20);
});

it('offers only a grant that would cover the same request next time', () => {
  let offerCount = 0;
  const property = fc.property(request, situation, fc.boolean(), (asked, run, mayMakeLasting) => {
    if (asked.form === 'plan' || judge(asked, run).action !== 'ask') return;
    const offer = grantOfferFor(asked, run, mayMakeLasting);
    if (!mayMakeLasting) expect(offer?.terms ?? []).not.toContain('lasting');
    for (const term of offer?.terms ?? []) {
      offerCount++;
      const made = offer.covers.map((coverage) => ({ ...coverage, term, workspace: run.workspace, run: run.run }));
      expect(judge(asked, { ...run, grants: [...run.grants, ...made] }).action).toBe('allow');
    }
  });
  fc.assert(property, { ...settings, numRuns: 2000 });
  expect(offerCount).toBeGreaterThan(100);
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
