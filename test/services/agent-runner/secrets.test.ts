// The runner knows the secrets in a workspace's credential files and in the agent's environment.
import { execFileSync } from 'node:child_process';
import { mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { secretsInEnvironment, secretsInFile } from '../../../services/agent-runner/secrets/values.ts';
import { blobText } from '../../support/blobs.ts';
import { read, shell } from '../../support/fakes/agent.ts';
import { startRunner } from './rig.ts';

const SETTINGS = `PORT=3000
NODE_ENV=development
DB_HOST=localhost
DB_USER=shop_admin
DB_PASSWORD=postgres
ADMIN_PASSWORD=password
REPLICA_PASSWORD=shop_admin
ROOT_PASSWORD=admin123
JWT_SECRET=super-secret-key
API_KEY=your-key-here
SESSION_SECRET=\${OTHER_SECRET}
DATABASE_URL=postgres://postgres:postgres@localhost:5432/shop_development
API_URL=https://a1b2c3d4e5f6g7h8.example.com/v2
TOKEN_HEADER=Authorization
TOKEN_EXPIRES_IN=15minutes
PRIVATE_KEY=./keys/dev2.pem
AUTH_PROVIDER=credentials
CACHE_KEY=products
GOOGLE_CLIENT_ID=a1b2c3d4e5f6g7h8
NEXT_PUBLIC_MAPS_KEY=a1b2c3d4e5f6g7h8i9
MODEL_CHOICE=Llama-3.1-8B-Instruct
DB_CHARSET=utf8mb4
MAIL_FROM=bo2026@example.com
MAIL_PASSWORD=null
BRAND_COLOR="#ff6600"
THEME_KEY="#ff6600"
TOKEN_COLOR="#ff6600"
BACKUP_STAMP=%Y%m%d_v2
CSRF_TOKEN=X-CSRF-Token
SHOP_PASSWORD=shop_password
AWS_SECRET_ACCESS_KEY=localstack
SIGNING_KEY=keys/dev2.pem
CLIENT_SECRET=/run/secrets/client2
VAULT_SECRET=vault.internal:8200
ISSUER=https://login.example.com/123e4567-e89b-12d3-a456-4a6b1c1d4e0f/v2.0?client_id=a1b2c3d4e5f6g7h8
SCHEMA=https://example.com/shop/3f786850e387550fdab836ed7e6dc881de23001b/Meta-Llama-3-8B-v2-4bit
NEXT_PUBLIC_MAP=https://example.com/tiles?style=a1b2c3d4e5f6g7h8
`;

describe('the secrets of a file', () => {
  it.each(
    [
      ['.env', 'PORT=80\r\nDB_PASSWORD=§\r\n'],
      ['.env', 'export API_KEY_PROD="§" # live'],
      ['.env', "# OLD_TOKEN='§'"],
      ['.env', 'DB_PASS=§ # the database'],
      ['.env', 'DATABASE_URL=postgres://shop:§@db/shop'],
      ['.env', 'DB="Server=db;Password=§;Encrypt=true"'],
      ['secrets.json', '{"db":{"user":"bo","password":"§"},"port":80}'],
      ['secrets.yml', 'password: |\n  §\n'],
      ['prod.tfvars', 'db_password = "§"'],
      ['.aws/credentials', '[default]\naws_secret_access_key = §'],
      ['.npmrc', '//registry.example.com/:_authToken=§'],
      ['.netrc', 'machine example.com login bo password §\n'],
      ['.pgpass', 'db:5432:shop:bo:§\n'],
      ['credentials.xml', '<password>§</password>'],
      ['wp-config.php', "define( 'DB_PASSWORD', '§' );"],
      ['secrets/db_password.txt', '§\n'],
      ['.vault-token', '§'],
    ].flatMap((row) => ['Tr0ub4dor9xQ', 'Winter2026!'].map((secret) => [...row, secret])),
  )('%s: %j', (path, form, secret) => {
    expect([...new Set(secretsInFile(path, form.replace('§', secret)))]).toContain(secret);
  });

  it.each([
    ['DB_PASSWORD=swordfish', 'swordfish'],
    ['STRIPE=Tr0ub4dor9xQ', 'Tr0ub4dor9xQ'],
    ['STRIPE=w8*Kd9!3jf^Lq2p', 'w8*Kd9!3jf^Lq2p'],
    ['SMTP_PASSWORD=Budi1987.id', 'Budi1987.id'],
    ['DB_PW=budi@1987.id', 'budi@1987.id'],
    ['API_SECRET=/a8Kd93jfLqp0', '/a8Kd93jfLqp0'],
    ['TEAMS_WEBHOOK=https://example.com/api/notify?v=1&code=a8Kd93jfLqp0Zx7w_Q%3D%3D', 'a8Kd93jfLqp0Zx7w_Q=='],
    ['RPC_URL="https://example.com/v2/a8Kd93jfLqp0Zx7w/"', 'a8Kd93jfLqp0Zx7w'],
    ['SMTP_PASSWORD="abcd efgh ijkl mnop"', 'abcd efgh ijkl mnop'],
    ["DB_PASSWORD='$ecret;(1) x'", '$ecret;(1) x'],
    ['DB_PASSWORD=pässwörd7', 'pässwörd7'],
    ['DB_URL=mysql://bo:p%40ss%2Fw0rd@db', 'p@ss/w0rd'],
    [`password: ${btoa('Winter2026!')}`, 'Winter2026!'],
    [`"auth": "${btoa('bo:Tr0ub4dor9xQ')}"`, 'Tr0ub4dor9xQ'],
    [`-----${'BEGIN'} PRIVATE KEY-----\n${'Ab1c'.repeat(16)}\n-----END PRIVATE KEY-----`, 'Ab1c'.repeat(16)],
  ])('%j', (text, secret) => {
    expect(secretsInFile('.env', text)).toContain(secret);
  });

  it.each([
    ['.env', SETTINGS],
    [
      'id/auth.json',
      '{"password":"Kata sandi","newPassword":"Wachtwoord","token":"パスワードを入力","secret":"contraseña"}',
    ],
    ['auth.json', '{"resetPassword":"/reset-password","password":"passwordLabel"}'],
    ['terraform.tfstate', '{"ami":"ami-0a1b2c3d4e5f6a7b8","etag":"a1b2c3d4e5f6a7b8","key":"main.tf"}'],
    [
      '.git/config',
      '[branch "fix-a1b2c3d4e5f6"]\n\tmerge = refs/heads/fix-a1b2c3d4e5f6\n\turl = ssh://git@example.com/a',
    ],
    ['ca.pem', `-----BEGIN CERTIFICATE-----\n${'Ab1c'.repeat(16)}\n-----END CERTIFICATE-----`],
  ])('are none of the settings in %s', (path, text) => {
    expect(secretsInFile(path, text)).toEqual([]);
  });

  it('include a random value under any name, if the file is named for secrets', () => {
    expect(secretsInFile('secrets.yml', 'production:\n  mail: Tr0ub4dor9xQ\n')).toEqual(['Tr0ub4dor9xQ']);
  });

  it("are none of an environment's own variables", () => {
    const environment = {
      PWD: '/tmp/a1b2c3d4e5f6g7h8/shop',
      SSH_AUTH_SOCK: '/tmp/ssh-a1B2c3D4/agent.1',
      CI_COMMIT: 'a1b2c3d4e5f6a7b8a1b2c3d4e5f6a7b8',
      GIT_CONFIG_KEY_0: 'credential.helper',
      TOKENIZERS_PARALLELISM: 'false',
      LS_COLORS: 'rs=0:di=01;34:pw=01;35',
    };
    expect(secretsInEnvironment(environment)).toEqual([]);
  });

  // Quadratic work on any of these would not end within the test's time.
  it.each(['a', 'a=', 'token="', '://a:', 'password ', ' '])('are found in 256 KB of %j', (unit) => {
    expect(secretsInFile('.env', `TOKEN=Tr0ub4dor9xQ\n${unit.repeat(2 ** 18 / unit.length)}`)).toContain(
      'Tr0ub4dor9xQ',
    );
  });
});

describe('the runner', () => {
  let rig: Awaited<ReturnType<typeof startRunner>>;
  beforeAll(async () => {
    const files = { '.gitignore': '.env\n', 'app.js': '', 'secrets/names.ts': 'const token = "Identifier2x";' };
    rig = await startRunner({
      workspaces: {
        shop: { files },
        wide: {},
        blog: {},
        docs: {},
        rails: { files: { '.gitignore': 'config/*.yml\n', 'fixtures.yml': 'password: Tr4ck3dV4lue' } },
        stack: {
          files: { 'compose.yml': 'image: mailcatcher # C0mm1tt3dV4l', '.env.test': 'DB_PASSWORD=marlinspike' },
        },
      },
      env: { DEPLOY_TOKEN: 'Inh3rit3d9xQ' },
      acp: { env: { MODEL_API_KEY: 'Pr3s3tK3y9xQ' } },
    });
    // More folders than are checked at once, so that only a whole search reaches the last.
    for (let index = 0; index < 3000; index++) mkdirSync(join(rig.path('wide'), `part${index}`));
  });
  afterAll(() => rig.close());

  function put(name, content, workspace = 'shop') {
    const path = join(rig.path(workspace), name);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, content);
  }
  const answer = async (run) => (await run.ended()).answer.text;

  it('hides a secret in the answer, previews, cards, questions and titles', async () => {
    put('apps/api/.env', 'DB_PASSWORD=Tr0ub4dor9xQ');
    const run = rig.start([
      { stream: ['It is Tr0u', 'b4dor9xQ and', ' no other. '] },
      { todo: { 'Try Tr0ub4dor9xQ': 'pending' } },
      { ask: shell('./login Tr0ub4dor9xQ') },
      { question: { text: 'Keep Tr0ub4dor9xQ?', options: ['Yes'] } },
    ]);
    const card = await run.fact('permission');
    expect(card.request).toMatchObject({ title: './login [redacted]', risk: 'dangerous' });
    await rig.until('the to-do list', () => run.previews().at(-1)?.todos);
    await rig.decide(card, 'reject');
    await rig.order({ type: 'answer', id: (await run.fact('questions')).id });
    expect(await answer(run)).toBe('It is [redacted] and no other. ');
    expect(JSON.stringify([rig.facts, run.previews()])).not.toMatch(/Tr0u|9xQ/);
  });

  it("hides the secrets in the agent's environment", async () => {
    expect(await answer(rig.start([{ say: 'Inh3rit3d9xQ Pr3s3tK3y9xQ' }]))).toBe('[redacted] [redacted]');
  });

  it('leaves settings, defaults and what is no credential file as they are', async () => {
    put('.env', SETTINGS);
    put('node_modules/tool/.env', 'TOKEN=Fixtur3x9Q');
    execFileSync('mkfifo', [join(rig.path(), '.env.pipe')]);
    const say = 'In development postgres on localhost wants the password of shop_admin. Identifier2x Fixtur3x9Q';
    const run = rig.start([{ say }, { ask: shell('mkdir development postgres password 3000') }]);
    const card = await run.fact('permission');
    expect(card.request.risk).toBe('ordinary');
    await rig.decide(card, 'reject');
    expect(await answer(run)).toBe(say);
  });

  it('stops hiding a plain word that a committed file holds too, and sends files with such words whole', async () => {
    put('.env', 'SMTP_PASSWORD=mailcatcher\nDB_PASSWORD=marlinspike\nTOKEN=C0mm1tt3dV4l', 'stack');
    put('notes.txt', 'mailcatcher marlinspike', 'stack');
    const { files } = await rig.order({ type: 'export', workspace: 'stack', path: 'notes.txt' });
    expect(blobText(rig.home, files[0].blob)).toBe('mailcatcher marlinspike');
    const say = () => answer(rig.start([{ say: 'mailcatcher marlinspike C0mm1tt3dV4l' }], { workspace: 'stack' }));
    await expect.poll(say, { timeout: 10_000 }).toBe('mailcatcher [redacted] [redacted]');
  });

  it.each([
    ['a read', read('config/database.yml'), 'database', 'R41lsV4lue'],
    ['a command', shell('cat fixtures.yml "config/mail.yml"|head'), 'mail', 'M41lV4lue'],
  ])('learns from a git-ignored settings file that %s has named', async (_, tool, name, secret) => {
    put(`config/${name}.yml`, `production:\n  password: ${secret}\n`, 'rails');
    const run = rig.start([{ tool }, { say: `${secret} Tr4ck3dV4lue` }], { workspace: 'rails' });
    expect(await answer(run)).toBe('[redacted] Tr4ck3dV4lue');
  });

  it('follows a file that changes between turns and during one, and remembers what it held', async () => {
    put('../linked', 'TOKEN=F1rstV4lue');
    symlinkSync('../linked', join(rig.path(), '.env.local'));
    expect(await answer(rig.start([{ say: 'F1rstV4lue' }]))).toBe('[redacted]');
    put('.env.local', 'TOKEN=S3condV4lu');
    const run = rig.start([{ say: 'Look. ' }, { wait: true }, { say: 'F1rstV4lue S3condV4lu Th1rdV4lue ' }]);
    // A preview is sent only once the turn's first search has ended.
    await rig.until('a preview', () => run.previews()[0]);
    put('.env.local', 'TOKEN=Th1rdV4lue');
    run.release();
    expect(await answer(run)).toBe('Look. [redacted] [redacted] [redacted] ');
  });

  it('holds text until a large workspace has been searched', async () => {
    put('part7/deep/down/.env', 'TOKEN=D33pV4lue', 'wide');
    const run = rig.start([{ say: 'See D33pV4lue ' }, { wait: true }], { workspace: 'wide' });
    expect((await rig.until('a preview', () => run.previews()[0])).text).toBe('See [redacted] ');
    run.release();
    await run.ended();
  });

  it.each([
    ['a command', shell('cat */*/*/.env'), 'made', 'M4d3V4lue'],
    ['a read', read('part9/read/down/.env'), 'read', 'R34dV4lue'],
  ])('knows a new file deep in a large workspace once %s has seen it', async (_, tool, folder, secret) => {
    const steps = [{ say: 'Look. ' }, { wait: true }, { tool }, { ask: shell(`./login ${secret}`) }];
    const run = rig.start(steps, { workspace: 'wide' });
    await rig.until('a preview', () => run.previews()[0]);
    put(`part9/${folder}/down/.env`, `TOKEN=${secret}`, 'wide');
    run.release();
    const card = await run.fact('permission');
    expect(card.request.body.text).toBe('./login [redacted]');
    await rig.decide(card, 'reject');
    await run.ended();
  });

  it('hides a secret in a file that is sent, before any task', async () => {
    put('api/.env', 'TOKEN=F1l3V4lue', 'docs');
    put('notes.txt', 'Use F1l3V4lue.', 'docs');
    const { files } = await rig.order({ type: 'export', workspace: 'docs', path: 'notes.txt' });
    expect(blobText(rig.home, files[0].blob)).toBe('Use [redacted].');
  });

  it('knows in a fork its own secrets, and those of its workspace', async () => {
    const workspace = 'blog+0a1b2c';
    await rig.order({ type: 'fork.open', workspace });
    put('.env', 'TOKEN=M41nV4lue', 'blog');
    const steps = [{ run: ['sh', '-c', 'echo TOKEN=F0rkV4lue > .env'] }, { say: 'M41nV4lue F0rkV4lue' }];
    expect(await answer(rig.start(steps, { workspace }))).toBe('[redacted] [redacted]');
  });
});
