import { lstatSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, beforeEach, expect, it } from 'vitest';
import { editConfig, loadConfig } from '../../support/config.ts';
import { makeHome, type TestHome } from '../../support/home.ts';

let home: TestHome;
beforeEach(() => {
  home = makeHome();
});
afterEach(() => home.remove());

const saved = () => readFileSync(home.config, 'utf8');
function edited(text, change) {
  writeFileSync(home.config, text);
  const edit = editConfig(home);
  change(edit);
  edit.save();
  return saved();
}

const MINE = `# My bridge
language: en # or id

workspaces:
  # The day job
  - slug: 007
    path: ~
telegram:
  allowFrom: [230000000000000123] # me
  allowChats:
  topics: no
whatsapp:
  provider: baileys
  allowFrom:
    - +628123456789

# The end
`;

it('changes only what it is asked to, and keeps how each value was typed', () => {
  expect(edited(MINE, () => {})).toBe(MINE);
  const text = edited(MINE, (edit) => {
    edit.set(['language'], 'id');
    edit.append(['telegram', 'allowFrom'], '1002');
    edit.append(['telegram', 'allowChats'], '1002');
  });
  expect(text).toBe(
    MINE.replace('en #', 'id #').replace('123]', '123, "1002"]').replace('allowChats:', 'allowChats: ["1002"]'),
  );
});

it('keeps CRLF, and a link into dotfiles', () => {
  symlinkSync(join(home.user, 'caraka.yaml'), home.config);
  const windows = MINE.replaceAll('\n', '\r\n');
  expect(edited(windows, (edit) => edit.set(['language'], 'id'))).toBe(windows.replace('en #', 'id #'));
  expect(lstatSync(home.config).isSymbolicLink()).toBe(true);
});

it('writes nothing unless the result is valid', () => {
  expect(() => edited(MINE, (edit) => edit.append(['telegram', 'allowFrom'], '@me'))).toThrow(/Telegram user id/);
  expect(saved()).toBe(MINE);
  expect(readdirSync(home.root).filter((name) => name.startsWith('config'))).toEqual(['config.yaml']);
});

it.each([
  `# one
workspace: # two
  name: My Shop # three
  path: /srv/shop
# four
agent:
  adapter: claude-agent-acp # five
  adapterVersion: 0.63.0 # six
`,
  '# one two three\nworkspace: { name: My Shop, path: /srv/shop } # four five\nagent: { adapter: claude-agent-acp } # six\n',
])('turns the one-workspace form into a list and loses no comment (%#)', (before) => {
  const text = edited(before, (edit) => edit.putWorkspace({ slug: 'blog', path: '/srv/a: b #c' }));
  expect(loadConfig(home).workspaces).toMatchObject([
    { slug: 'my-shop', path: '/srv/shop', agent: 'claude-code' },
    { slug: 'blog', path: '/srv/a: b #c' },
  ]);
  for (const word of ['one', 'two', 'three', 'four', 'five', 'six']) expect(text).toMatch(new RegExp(`#.*${word}`));
});

it.each(['', '# Only a comment\n', '---\n', 'workspaces: # none yet\ntelegram:\n', '{\n\t"workspaces": []\n}'])(
  'finishes the config %j',
  (before) => {
    const text = edited(before, (edit) => {
      edit.putWorkspace({ slug: 'shop', path: '/srv/shop, old' });
      edit.append(['telegram', 'allowFrom'], '1001');
    });
    expect(loadConfig(home)).toMatchObject({
      workspaces: [{ path: '/srv/shop, old' }],
      channels: { telegram: { allowFrom: ['1001'] } },
    });
    expect(text).toContain(/#.*/.exec(before)?.[0] ?? '');
  },
);

it('does not allow a sender through a list that only shares an anchor', () => {
  const shared = (first, second) => `workspace: { path: /x }\ntelegram:\n  ${first}: &me [1]\n  ${second}: *me\n`;
  for (const text of [shared('allowFrom', 'allowChats'), shared('allowChats', 'allowFrom')]) {
    edited(text, (edit) => edit.append(['telegram', 'allowChats'], '2'));
    expect(loadConfig(home).channels.telegram).toMatchObject({ allowFrom: ['1'], allowChats: ['1', '2'] });
  }
});
