import { writeFileSync } from 'node:fs';
import { afterAll, describe, expect, it } from 'vitest';
import { sensitiveChanges } from '../../../shared/config/changes.ts';
import { loadConfig, parseConfig } from '../../support/config.ts';
import { makeHome } from '../../support/home.ts';

const home = makeHome();
afterAll(home.remove);

const TEAM = `people:
  - { name: lead, role: operator, telegram: "1", discord: "230000000000000001", confirmOn: discord }
  - { name: reviewer, role: member, telegram: "2" }
  - { name: intern, role: guest, telegram: "3", workspaces: [blog] }
workspaces:
  - { slug: shop, path: /shop, secondApproval: [reviewer, lead] }
  - { slug: blog, path: /blog, escalateTo: [lead] }
telegram: { allowFrom: ["4", "5", "3"] }
discord: { appId: "9" }
`;

function load(content) {
  writeFileSync(home.config, content);
  return loadConfig(home);
}

function edited(from, to) {
  expect(TEAM).toContain(from);
  return TEAM.replace(from, to);
}

describe('an error about people names its line', () => {
  it.each([
    ['name: intern', 'name: Lead', 4, 'An earlier person has this name'],
    ['telegram: "2"', 'telegram: "1"', 3, 'An earlier person has this id'],
    [', telegram: "3"', '', 4, 'Give this person an id'],
    ['telegram: "3"', 'telegram: "@intern"', 4, 'Use a Telegram user id'],
    ['telegram: "3"', 'telegramm: "3"', 4, 'Did you mean telegram'],
    ['role: guest', 'role: admin', 4, 'viewer'],
    ['name: intern', 'name: the intern', 4, '32'],
    ['[blog]', '[blgo]', 4, 'No workspace has this slug'],
    ['[blog] }', '[blog], confirmOn: telegram }', 4, 'Only an operator or a member decides cards'],
    ['telegram: "2"', 'telegram: "2", confirmOn: telegram', 3, 'on this channel and on another'],
    ['[reviewer, lead]', '[reviwer]', 6, 'Nobody has this name'],
    ['[reviewer, lead]', '[intern]', 6, 'cannot decide cards'],
    ['"3"] }', '"3"], modes: { "2": read-only } }', 6, 'cannot decide cards'],
    ['secondApproval: [reviewer, lead]', 'escalateTo: [intern]', 6, 'may not see this workspace'],
    ['escalateTo: [lead]', 'escalateTo: [boss]', 7, 'Nobody has this name'],
    [', discord: "230000000000000001", confirmOn: discord', '', 9, 'your own id'],
  ])('%s as "%s"', (from, to, line, cause) => {
    expect(() => load(edited(from, to))).toThrow(new RegExp(`line ${line}: .*${cause}`));
  });

  it('for a second approval that only one person could give, though on two channels', () => {
    const text = edited('role: member', 'role: guest').replace('reviewer, lead', 'lead').replace('"4", "5", ', '');
    expect(() => load(text)).toThrow(/line 6: .*Fewer than two people/);
  });
});

describe('people are read as they are typed', () => {
  it.each([
    ['ids without quotes', TEAM.replaceAll('"', '')],
    ['a byte order mark and CRLF', `\uFEFF${TEAM.replaceAll('\n', '\r\n')}`],
    ['non-breaking spaces from a web page', TEAM.replaceAll('  - ', '\u00a0\u00a0- ')],
    ['a space after an id', edited('"2"', '"2 "')],
    ['a key left empty', edited('telegram: "2"', 'telegram: "2", discord: ')],
    [
      'one key on each line',
      edited(
        '{ name: reviewer, role: member, telegram: "2" }',
        'name: reviewer # Sari\n    role: member\n    telegram: 2',
      ),
    ],
  ])('with %s', (_, text) => {
    expect(load(text)).toEqual(load(TEAM));
  });

  it('with a phone number as a contact card shows it', () => {
    const { people } = load(edited('telegram: "2"', 'telegram: "2", whatsapp: +62 812-3456-789'));
    expect(people[1].ids.whatsapp).toBe('628123456789');
  });
});

describe('an edit of people needs a tap only if it widens rights', () => {
  it.each([
    ['role: guest', 'role: viewer', []],
    ['telegram: "2"', 'telegram: "2", workspaces: [shop]', []],
    ['"4", "5", "3"', '"4"', []],
    ['[reviewer, lead]', '[lead]', []],
    [', escalateTo: [lead]', '', []],
    ['  - { slug: blog', '  - { slug: docs, path: /docs }\n  - { slug: blog', []],
    ['workspaces:\n', '  - { name: five, role: member, telegram: "5" }\nworkspaces:\n', []],
    ['workspaces:\n', '  - { name: five, role: operator, telegram: "5" }\nworkspaces:\n', ['people.five.role']],
    ['workspaces:\n', '  - { name: six, role: viewer, telegram: "6" }\nworkspaces:\n', ['people.six']],
    ['role: guest', 'role: member', ['people.intern.role']],
    ['[blog]', '[blog, shop]', ['people.intern.workspaces']],
    [', workspaces: [blog]', '', ['people.intern.workspaces']],
    ['telegram: "2"', 'telegram: "5"', ['people.reviewer.telegram']],
    ['telegram: "2"', 'telegram: "2", discord: "2"', ['people.reviewer.discord']],
    [', confirmOn: discord', '', ['people.lead.confirmOn']],
    ['  - { name: intern, role: guest, telegram: "3", workspaces: [blog] }\n', '', ['telegram.allowFrom']],
    ['"4", "5"', '"5"', ['telegram.allowFrom']],
    [', secondApproval: [reviewer, lead]', '', ['workspaces.shop.secondApproval']],
    ['  - { slug: shop, path: /shop, secondApproval: [reviewer, lead] }\n', '', ['workspaces.shop.secondApproval']],
    ['escalateTo: [lead]', 'escalateTo: [lead, intern]', ['workspaces.blog.escalateTo']],
  ])('%j to %j', (from, to, settings) => {
    expect(sensitiveChanges(parseConfig(home, TEAM), parseConfig(home, edited(from, to)))).toEqual(settings);
  });
});

it.each([
  ['{ app: { secondApproval: [lead], escalateTo: [] } }', []],
  ['{ app: { escalateTo: [lead] } }', ['machines.laptop.app.secondApproval']],
  ['{ app: { secondApproval: [lead], allow: { tools: [WebSearch] } } }', ['machines.laptop.app.allow']],
  ['{ web: {} }', ['machines.laptop.app', 'machines.laptop.web']],
])("finds what widens when a joined machine's rights become %s", (rights, settings) => {
  const withRights = (section) => load(`${TEAM}machines: { laptop: ${section} }\n`);
  const before = withRights('{ app: { secondApproval: [reviewer, lead], escalateTo: [lead] } }');
  expect(sensitiveChanges(before, withRights(rights))).toEqual(settings);
});
