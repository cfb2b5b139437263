import { chmodSync, copyFileSync, existsSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import Database from 'better-sqlite3';
import { afterAll, beforeAll, expect, it, onTestFinished } from 'vitest';
import { keyFile } from '../../shared/secrets/secrets.ts';
import { APP, OWNER, startDiscord } from '../support/fakes/discord.ts';
import { startTelegram } from '../support/fakes/telegram.ts';
import { startCloud } from '../support/fakes/whatsapp/cloud.ts';
import { makeHome } from '../support/home.ts';
import { reservePort } from '../support/listen.ts';
import { bundle } from '../support/services.ts';
import { launch, prepare } from './fixture.ts';

let rig;
let closed;
let whileRunning;

beforeAll(async () => {
  rig = await prepare();
  await rig.caraka('start --detach');
  await rig.ready();
  whileRunning = await rig.caraka('doctor --json', { CARAKA_TELEGRAM_TOKEN: '' });
  await rig.caraka('stop');
  closed = `http://127.0.0.1:${await reservePort()}`;
});
afterAll(() => rig.close());

/** Whether containment works depends on the machine that runs the tests. */
const troubles = ({ stdout }) =>
  JSON.parse(stdout).checks.flatMap(({ check, status, message }) =>
    status === 'ok' || check === 'containment' ? [] : `${status} ${check}: ${message}`,
  );

it('finds a running bridge healthy by the token that it was started with, and leaves its poll alone', () => {
  expect([whileRunning.code, troubles(whileRunning)]).toEqual([0, []]);
  expect(whileRunning.stdout).toContain('telegram.token comes from CARAKA_TELEGRAM_TOKEN');
  expect(rig.tg.calls.filter(({ status }) => status === 409)).toEqual([]);
});

/** A healthy home, with the history that the bridge left. */
async function patient() {
  const home = makeHome();
  const tg = await startTelegram({ topics: false });
  onTestFinished(() => tg.close().then(home.remove));
  const config = { ...structuredClone(rig.config), telegram: { ...rig.config.telegram, apiRoot: tg.apiRoot } };
  const preset = structuredClone(rig.agent.preset);
  copyFileSync(rig.home.database, home.database);
  copyFileSync(keyFile(rig.home), keyFile(home));
  home.writeSecret('telegram.token', tg.token);
  const flags = [];
  async function doctor(...words) {
    home.writeConfig(config);
    home.writePreset(preset);
    const result = await launch([...flags, bundle('caraka'), 'doctor', '--json', ...words], home.env).done;
    expect(tg.calls.filter(({ method }) => !['getMe', 'getWebhookInfo'].includes(method) && method)).toEqual([]);
    expect(result.stdout + result.stderr).not.toMatch(/made-up-token|hunter2/);
    return result;
  }
  const sql = (text) => new Database(home.database).exec(text).close();
  return { home, tg, config, preset, flags, sql, doctor };
}

function breakSqlite({ home, flags }) {
  const preload = join(home.base, 'other-node.cjs');
  const dlopen = `(module, path) => { if (path.includes('sqlite')) throw new Error('NODE_MODULE_VERSION'); load(module, path) }`;
  writeFileSync(preload, `const load = process.dlopen; process.dlopen = ${dlopen}`);
  flags.push('--require', preload);
}

const FAULTS = [
  [/^fail machine: better-sqlite3 does not load.*npm rebuild/, breakSqlite],
  [/^fail config: .*limts.*limits/, ({ config }) => Object.assign(config, { limts: {} })],
  [/^fail files: .*telegram\.token is open/, ({ home }) => chmodSync(join(home.secrets, 'telegram.token'), 0o644)],
  [
    /^fail workspaces: @shop: there is no folder/,
    ({ config, home }) => Object.assign(config.workspaces[0], { path: join(home.base, 'gone') }),
  ],
  [/^fail agents: .*"clode"/, ({ config }) => Object.assign(config.workspaces[0], { agent: 'clode' })],
  [/^fail agents: .*mine\.yaml/, ({ home }) => home.writePreset({ id: 'mine' })],
  [
    /^fail agents: scripted needs "no-such-agent"/,
    ({ preset }) => Object.assign(preset.acp, { command: 'no-such-agent' }),
  ],
  [/^warn agents: .*asksPermission/, ({ preset }) => Object.assign(preset.acp, { asksPermission: false })],
  [
    /^fail agents: .*not signed in.*my login/,
    ({ preset }) => Object.assign(preset, { signIn: 'my login', signInCheck: ['false'] }),
  ],
  [/^fail channels: There is no telegram\.token/, ({ home }) => rmSync(join(home.secrets, 'telegram.token'))],
  [
    /^fail channels: CARAKA_TELEGRAM_TOKEN: Telegram does not know/,
    ({ home }) => Object.assign(home.env, { CARAKA_TELEGRAM_TOKEN: '1:old' }),
  ],
  [
    /^fail channels: .*webhook at hooks\.example/,
    ({ tg }) => Object.assign(tg.updates.webhook, { url: 'https://hooks.example/hunter2' }),
  ],
  [/^fail channels: Cannot reach/, ({ tg }) => tg.outage()],
  [/^warn channels: Topics are off/, ({ config }) => Object.assign(config.telegram, { topics: true })],
  [
    /^fail proxy: Nothing answers/,
    ({ config }) => Object.assign(config, { proxy: closed.replace('//', '//me:hunter2@') }),
  ],
  // Without a key, doctor sends nothing to the memory server.
  [
    /^warn memory: .*leave this machine/,
    ({ config }) => Object.assign(config.memory, { provider: 'titen', endpoint: 'https://titen.invalid' }),
  ],
  [/^fail database: .*damaged/, ({ home }) => writeFileSync(home.database, readFileSync(home.database).fill(7, 8192))],
  [/^fail database: .*newer Caraka/, ({ sql }) => sql('PRAGMA user_version = 99')],
  [/^fail database: .*append-only/, ({ sql }) => sql('DROP TRIGGER audit_no_delete')],
  [
    /^fail audit: Row 2 was changed/,
    ({ sql }) => sql("DROP TRIGGER audit_no_update; UPDATE audit SET actor = 'x' WHERE id = 2"),
  ],
  [/^fail audit: .*approval\.key is missing/, ({ home }) => rmSync(keyFile(home))],
];

it.each(FAULTS)('names %s', async (expected, plant) => {
  const planted = await patient();
  plant(planted);
  const result = await planted.doctor();
  const found = troubles(result);
  expect(found).toContainEqual(expect.stringMatching(expected));
  expect(result.code).toBe(found.some((line) => line.startsWith('fail')) ? 1 : 0);
});

it('proves a Discord token with reads alone', async () => {
  const { home, config, doctor } = await patient();
  const discord = await startDiscord();
  onTestFinished(discord.close);
  config.discord = { appId: APP, allowFrom: [OWNER], apiRoot: discord.apiRoot };
  home.writeSecret('discord.token', discord.token);
  expect(troubles(await doctor())).toEqual([]);
  home.writeSecret('discord.token', `${discord.token}x`);
  expect(troubles(await doctor())).toEqual([expect.stringMatching(/^fail channels: .*discord\.token: Discord/)]);
  expect(discord.calls.filter(({ route }) => !route.startsWith('GET'))).toEqual([]);
});

it('proves the Cloud API’s credentials, and names what Baileys lacks without connecting', async () => {
  const { home, config, doctor } = await patient();
  const cloud = await startCloud();
  onTestFinished(cloud.close);
  const { apiRoot, phoneNumberId } = cloud;
  config.whatsapp = { provider: 'cloud-api', allowFrom: ['628123456789'], apiRoot, phoneNumberId };
  home.writeSecret('whatsapp.token', cloud.token);
  home.writeSecret('whatsapp.verify', 'a-word');
  home.writeSecret('whatsapp.appsecret', 'wrong');
  expect(troubles(await doctor())).toEqual([
    expect.stringMatching(/^fail channels: .*whatsapp\.appsecret: .*not the secret/),
  ]);
  config.whatsapp.provider = 'baileys';
  expect(troubles(await doctor()).join()).toMatch(/acknowledgeRisk.*not installed.*No WhatsApp number is linked/);
});

it('repairs modes and leftovers, and only when told to', async () => {
  const { home, doctor } = await patient();
  chmodSync(home.secrets, 0o755);
  chmodSync(home.database, 0o664);
  home.writeSecret('environment.json', '{}');
  const state = () => [
    statSync(home.secrets).mode & 0o777,
    statSync(home.database).mode & 0o777,
    existsSync(join(home.secrets, 'environment.json')),
  ];
  expect((await doctor()).code).toBe(1);
  expect(state()).toEqual([0o755, 0o664, true]);
  expect((await doctor('--fix')).code).toBe(0);
  expect(state()).toEqual([0o700, 0o600, false]);
  expect(troubles(await doctor())).toEqual([]);
});
