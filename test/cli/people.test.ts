// `caraka people` with the bridge stopped. test/e2e/teams/invitations.test.ts has it with the bridge running.
import { readFileSync, writeFileSync } from 'node:fs';
import { expect, it, onTestFinished } from 'vitest';
import { makeHome } from '../support/home.ts';
import { commandIn } from './command.ts';

const TEAM = `# Our team
people:
  - {name: lead, role: operator, telegram: "1", discord: 230000000000000001, confirmOn: discord}
  # Joined in May
  - {name: reviewer, role: member, telegram: "2"}
  - {name: intern, role: guest, telegram: "3", workspaces: [blog]}
workspaces:
  - {slug: shop, path: /shop, secondApproval: [reviewer]}
  - {slug: blog, path: /blog, escalateTo: [intern, lead]}
telegram:
  allowFrom: ["4", "5", "3"] # from before
discord: {appId: "9"}
`;

function prepare(config = TEAM) {
  const home = makeHome();
  onTestFinished(home.remove);
  writeFileSync(home.config, config);
  return {
    people: (...words) => commandIn(home.env)('people', ...words),
    configText: () => readFileSync(home.config, 'utf8'),
  };
}

it('lists the entries and the short form', async () => {
  const { people } = prepare();
  const { stdout } = await people();
  expect(stdout).toMatch(/lead +operator +telegram:1, discord:230000000000000001 +all +discord/);
  expect(stdout).toMatch(/intern +guest +telegram:3 +blog/);
  const listed = JSON.parse((await people('--json')).stdout);
  expect(listed.invitations).toEqual([]);
  expect(listed.people.slice(3)).toMatchObject([
    { name: null, role: 'operator', ids: ['telegram:4'] },
    { name: null, role: 'member', ids: ['telegram:5'] },
  ]);
});

it.each(['Intern', '3', 'telegram:3'])('removes %s from every list, and changes nothing else', async (typed) => {
  const { people, configText } = prepare();
  expect(await people('remove', typed)).toMatchObject({ code: 0, stdout: expect.stringContaining('Removed intern') });
  expect(configText()).toBe(
    TEAM.replace(/.*name: intern.*\n/, '')
      .replace('intern, lead', 'lead')
      .replace(', "3"]', ']'),
  );
});

const UUID = '0a000000-0000-4000-8000-00000000000b';
it.each([UUID, UUID.toUpperCase(), `signal:${UUID}`])('removes the Signal account %s', async (typed) => {
  const withSignal = (more: string) => `${TEAM}signal: {allowFrom: ["0a000000-0000-4000-8000-00000000000a"${more}]}\n`;
  const { people, configText } = prepare(withSignal(`, "${UUID}"`));
  expect(await people('remove', typed)).toMatchObject({ code: 0, stdout: expect.stringContaining(UUID) });
  expect(configText()).toBe(withSignal(''));
});

it('promotes nobody when the first of allowFrom is removed', async () => {
  const { people } = prepare();
  expect((await people('remove', '4')).stdout).toContain('To stay a member');
  expect((await people()).stdout).toMatch(/telegram-5 +member +telegram:5/);
});

it.each([
  ['reviewer', '@shop loses its', 'secondApproval'],
  ['lead', 'The discord section leaves', 'discord'],
])('removes %s only with --force, since a setting goes too', async (name, loss, setting) => {
  const { people, configText } = prepare();
  const refusal = await people('remove', name);
  expect(refusal.code).toBe(1);
  expect(refusal.stderr).toMatch(new RegExp(`${loss}.*people remove ${name} --force`, 's'));
  expect(configText()).toBe(TEAM);
  expect(await people('remove', name, '--force')).toMatchObject({ code: 0, stdout: expect.stringContaining(loss) });
  expect(configText()).not.toContain(setting);
});

it("takes a person out of the rights in a joined machine's workspace", async () => {
  const rights = 'machines:\n  laptop:\n    app: {secondApproval: [reviewer], escalateTo: [reviewer, lead]}\n';
  const { people, configText } = prepare(TEAM + rights);
  expect((await people('remove', 'reviewer')).stderr).toContain('@app loses its');
  expect((await people('remove', 'reviewer', '--force')).code).toBe(0);
  expect(configText()).toContain('app: {escalateTo: [lead]}');
});

it('adds a known id as a guest, or to an existing person', async () => {
  const { people, configText } = prepare();
  await people('add', 'sari', 'telegram:6', '--workspace', '@Blog');
  await people('add', 'reviewer', 'discord:230000000000000002');
  expect(configText()).toBe(
    TEAM.replace('"2"}', '"2", discord: "230000000000000002"}').replace(
      '\nworkspaces:',
      '\n  - {name: sari, role: guest, telegram: "6", workspaces: [blog]}\nworkspaces:',
    ),
  );
});

it.each([
  ['remove nobody', 'Nobody has the name or id'],
  ['invite sari', 'not running'],
  ['invite sari!', '<name>:'],
  ['invite lead', 'already has an id on every channel'],
  ['invite intern --role operator', 'intern is already here'],
  ['add sari 6', 'channel:id'],
  ['add sari telegram:@sari', 'Use a Telegram user id'],
  ['add sari telegram:2', 'already belongs to reviewer'],
  ['add sari telegram:4', '--role'],
  ['add sari whatsapp:628123456789', 'whatsapp is not set up'],
  ['add sari telegram:6 --workspace blgo', 'There is no workspace "blgo"'],
  ['add reviewer telegram:6', 'already has an id on telegram'],
])('refuses "%s"', async (words, cause) => {
  const { people, configText } = prepare();
  const { code, stderr } = await people(...words.split(' '));
  expect(code).not.toBe(0);
  expect(stderr).toContain(cause);
  expect(configText()).toBe(TEAM);
});

it('offers the direct way where the channel ignores strangers', async () => {
  const { people } = prepare(
    'workspaces: [{slug: shop, path: /shop}]\nwhatsapp: {provider: baileys, allowFrom: ["628123456789"]}\n',
  );
  expect((await people('invite', 'sari')).stderr).toContain('people add sari whatsapp:ID');
});
