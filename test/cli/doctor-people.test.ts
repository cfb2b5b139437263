import { expect, it, onTestFinished } from 'vitest';
import { checkPeople } from '../../cli/doctor/people.ts';
import { makeHome } from '../support/home.ts';

const LEAD = { name: 'lead', role: 'operator', ids: { telegram: '1', discord: '11' } };
const DEV = { name: 'dev', role: 'member', ids: { telegram: '2' } };
const BOTH = ['lead', 'dev'];

async function findings({ people = [LEAD, DEV], allowFrom = [], asksPermission = true, ...settings }) {
  const home = makeHome();
  onTestFinished(home.remove);
  home.writePreset({ id: 'mine', acp: { command: 'sh', asksPermission } });
  const workspaces = [{ slug: 'shop', agent: 'mine', path: home.makeWorkspace('shop'), sandbox: true, ...settings }];
  const channels = { telegram: { allowFrom }, discord: { allowFrom: [] } };
  const found = [];
  const report = { ok: (text) => found.push(`ok ${text}`), warn: (text) => found.push(`warn ${text}`) };
  await checkPeople({ home, language: 'en', config: { people, workspaces, channels } }, report);
  return found;
}

it('says nothing without people, and lists a team whose settings hold', async () => {
  const team = ['ok lead (operator), dev (member)'];
  expect(await findings({ people: [], allowFrom: ['1', '2'], sandbox: false })).toEqual([]);
  expect(await findings({ secondApproval: BOTH, allowFrom: ['1'] })).toEqual(team);
  expect(await findings({ allowFrom: ['3'], sandbox: false, asksPermission: false })).toEqual(team);
});

const confirming = (more = {}) => [{ ...LEAD, confirmOn: 'discord', ...more }, DEV];

it.each([
  [{ secondApproval: BOTH, sandbox: false }, /@shop is off, so despite secondApproval .* one tap/],
  [{ people: confirming(), sandbox: false }, /despite confirmOn \(lead\)/],
  [{ secondApproval: ['lead'] }, /lead is the only name in secondApproval of @shop/],
  [{ secondApproval: BOTH, asksPermission: false }, /secondApproval refuses its tasks/],
  [{ people: confirming(), asksPermission: false }, /confirmOn \(lead\) refuses its tasks/],
  [{ people: [LEAD, { ...DEV, ids: { whatsapp: '62' } }] }, /dev has an id on whatsapp, which is not set up/],
  [{ secondApproval: BOTH, allowFrom: ['1', '3'] }, /separate person.*: telegram:3\.$/],
])('warns of %j', async (settings, warning) => {
  const [first, ...others] = await findings(settings);
  expect([first.slice(0, 4), first, others]).toEqual(['warn', expect.stringMatching(warning), []]);
});

it("does not hold a person's confirmOn against a workspace that they cannot use", async () => {
  expect(await findings({ people: confirming({ workspaces: ['blog'] }), sandbox: false })).toEqual([
    expect.stringMatching(/^ok/),
  ]);
});
