import { createHash } from 'node:crypto';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { literal } from '../../shared/markdown/write.ts';
import { createScrubber } from '../support/config.ts';

/** Made here, so that no scanner finds a token in this file. */
const noise = (length, seed = '') =>
  createHash('shake256', { outputLength: length * 2 })
    .update(`${length}${seed}`)
    .digest('base64')
    .replace(/\W/g, '')
    .slice(0, length);

const BOT_HALF = `zz${noise(20)}_own`;
const OWN = ['hunter-two', `4242:${BOT_HALF}`, 'open sesame 開け now', 'a+b/c=d.e*f'];
const { scrub, stream } = createScrubber(OWN);

const TOKENS = Object.entries({
  Telegram: `7012345678:AA${noise(16)}_${noise(16, 'b')}`,
  Discord: `MT${noise(24)}.G${noise(5)}.${noise(20)}_${noise(17)}`,
  GitHub: `ghp_${noise(36)}`,
  'fine-grained GitHub': `github_pat_${noise(22)}_${noise(59)}`,
  GitLab: `glpat-${noise(20)}`,
  Anthropic: `sk-ant-api03-${noise(40)}_${noise(52)}-AA`,
  OpenAI: `sk-proj-${noise(60)}_${noise(61)}`,
  'older OpenAI': `sk-${noise(48)}`,
  AWS: `AKIA${noise(16).toUpperCase()}`,
  Google: `AIza${noise(35)}`,
  'Google OAuth': `ya29.${noise(90)}`,
  Slack: `xoxb-1234567890-1234567890-${noise(24)}`,
  Stripe: `sk_live_${noise(24)}`,
  npm: `npm_${noise(36)}`,
  Meta: `EAA${noise(180)}`,
  Titen: `titen_sk_${noise(43)}`,
  JWT: `eyJ${noise(17)}.eyJ${noise(40)}.${noise(21)}_${noise(22)}`,
});

const edge = (which) => `-----${which} PRIVATE KEY-----`;
const [BEGIN, END] = [edge('BEGIN'), edge('END')];

/** `§` stands for the secret. */
const NAMED = [
  ['PASSWORD=§', 'swordfish'],
  ['PASSWORD=§', 'secret'],
  [`TOKEN=$T,PASSWORD=§`, noise(300)],
  ['JWT_SECRET=§', 'correct.horse'],
  ['MYSQL_PWD=§', 'my-secret-pw'],
  ['export DB_PASSWORD="§"', 'swordfish'],
  ["PGPASSWORD='§' psql", 'pässwörd'],
  ['DB_PASS=§\r\nPORT=80', '1234'],
  [`AWS_SECRET_ACCESS_KEY=§`, `${noise(20)}/${noise(19)}`],
  ['aws_secret_access_key = §', noise(40)],
  ['+MAPS_KEY=§', noise(32)],
  ['{"password": "§", "user": "bo"}', 'swordfish'],
  ['{"apiKey":"§"}', noise(24)],
  ['{"client_secret":"§"}', 'abcdefghijkl'],
  ['db:\n  password: §\n  port: 5432', 'swordfish'],
  ['  POSTGRES_PASSWORD: §', 'swordfish'],
  ['The password: § works.', 'hunter22'],
  ['const token = "§";', noise(24)],
  ["'password' => '§',", 'swordfish'],
  ['mysql --password=§ shop', 'swordfish'],
  ['login --token § --yes', noise(12)],
  ['curl -u bo:§ https://example.com', 'swordfish'],
  ['https://example.com/?access_token=§&page=2', noise(30)],
  ['//example.com/:_authToken=§', noise(30)],
  ['postgres://shop:§@db:5432/shop', 'p@ssw0rd'],
  ['redis://:§@cache', 'swordfish'],
  ['curl -H "Authorization: Bearer §" x', noise(20)],
  ['Authorization: Basic §', 'Ym86c3dvcmQ='],
  ['X-Api-Key: §', noise(20)],
  ...[
    '**DB_PASSWORD**: `§`',
    '- **Password:** §',
    '- `DB_PASSWORD`: `§`',
    '`DB_PASSWORD` = `§`',
    '`DB_PASSWORD` is set to `§`.',
    '**API key** → **`§`**',
    'Password: `§`',
    'The password for admin is `§`',
    'The password of the `shop` user is §.',
    '**Password for bo@example.com:** §',
    'The database password is §.',
    'I changed the password to "§".',
    '| DB_PASSWORD | § |',
    '| Name | Value |\n|---|---|\n| `DB_PASSWORD`    | `§` | the database |',
    '| 2 | **Admin password** | § |',
    '|API_KEY|§|',
    '│ API_KEY │ § │',
    'API_KEY_PROD=§',
    'DB_PASSWORD_2=§',
    'TOKEN_GITHUB=§',
    'DB_PW=§',
    '{"apiKeyStaging": "§"}',
    "auth: { user: 'bo', pass: '§' }",
    'Server=db;Password=§;',
    'Driver={SQL};Uid=sa;Pwd=§;Encrypt=yes',
    'const apiKey: string = "§";',
    "api_key: Optional[str] = '§'",
    'const API_KEY: &str = "§";',
    'var apiKey string = "§"',
    'const apiKey = `§`;',
    'os.environ["DB_PASSWORD"] = "§"',
    "define('DB_PASSWORD', '§');",
    'source.setPassword("§");',
    '<password>§</password>',
    '<add key="ApiKey" value="§" />',
    '- name: DB_PASSWORD\n  value: §',
    'ENV DB_PASSWORD §',
    'mysql -p§',
    "mysqldump -h db -u root -p'§' shop",
    'sshpass -p § ssh bo@shop',
    'redis-cli -h cache -a § ping',
    'docker login -u bo -p §',
    'sqlcmd -U sa -P "§"',
    'openssl rsa -passin pass:§',
    'deploy --db-password §',
    "CREATE USER bo IDENTIFIED BY '§';",
    "ALTER ROLE bo WITH PASSWORD '§';",
  ].flatMap((form) => ['Tr0ub4dor9xQ', 'Winter2026!'].map((secret) => [form, secret])),
  ['**DB_PASSWORD**: `§`', 'swordfish'],
  ['Server=db;Password=§;', 'swordfish'],
  ['mysql -u root -p§ shop', 'swordfish'],
  ['The token is §.', noise(20)],
  ['Log in with user: bo, pass: §', 'Tr0ub4dor9xQ'],
  ['auth:\n  token: §', 'hunter22'],
  ['AccountName=shop;AccountKey=§;', `${noise(86)}==`],
];

const ORDINARY = [
  'const token = getToken()',
  'password: string',
  '  password: string;',
  '  password: str',
  'API_KEY=$KEY',
  `API_KEY="\${KEY}"`,
  `  GITHUB_TOKEN: \${{ secrets.GITHUB_TOKEN }}`,
  'PASSWORD=$(cat file)',
  'PASSWORD=\nUSER=bo',
  'API_KEY=your-key-here',
  'API_KEY=<key>',
  'const API_KEY = process.env.API_KEY;',
  'SECRET_KEY=os.environ["SECRET_KEY"]',
  'login(user, password=password, token=self.token)',
  '  password: userPassword,',
  'secret: Uint8Array',
  'if (password === "") return',
  'type={hidden ? "password" : "text"}',
  '{"password": "Enter your password", "token": "keyword", "max_token": 4096}',
  '"registry-auth-token": "^5.0.2"',
  'CACHE_KEY=users PWD=/home/bo MAX_TOKEN=4096',
  'commit 3f786850e387550fdab836ed7e6dc881de23001b',
  'id 123e4567-e89b-12d3-a456-426614174000 at 12:30:45',
  `"integrity": "sha512-${noise(86)}=="`,
  'Use Bearer authentication. The password: whatever you chose.',
  'Authorization: Bearer $TOKEN',
  'https://example.com:8080/a@b git@example.com:bo/shop.git',
  'a task-management-dashboard-component and a disk-0123456789abcdefghijklmn',
  'MyApplicationConfiguration.Shared.DefaultConnectionStringProvider',
  `if (text.startsWith('${BEGIN}')) return parseKey(text);`,
  `-----BEGIN CERTIFICATE-----\n${noise(64)}\n-----END CERTIFICATE-----`,
  '日本語のテキスト 👩‍💻',
  '**Password**: required, and at least 8 characters',
  '**Password:** `bcrypt`. The token is base64-encoded, and the secret is 32-byte.',
  '`DB_PASSWORD` is `postgres`, and the password is `password`.',
  '`API_KEY` - `src/config/v2.ts:14`',
  'Pass the token to OAuth2Client, and hash the password to argon2id.',
  '| `password` | `varchar(255)` | not null |\n| token | sha256 |\n| API_KEY | Required |',
  "{ renderPass: 'shadows' }; let tokenStart=0,matches; tokens[end.token - 1].types",
  'cat notes | grep password | sha256sum | cut -c1-8',
  'PASSWORD=`reboot` TOKEN=`python3.12 token.py`',
  'TOKEN_URL=https://example.com/oauth2 PASSWORD_MIN_LENGTH=12 SECRET_NAME=prod-db-2 API_KEY_HEADER=X-Key-V2',
  'TOKEN_EXPIRES_IN=15minutes tokenizer=cl100k_base PWD=/workspace/shop2',
  'const tokenType: string = "Bearer2x"; let password: string = "";',
  "pick(['password', 'address1']); getToken('user1234'); login(password=password1);",
  'mysql -u root -p shop_2026; mysql -P3306 -proot; docker run --name mysql -p3306:3306',
  'All tests pass — vitest@3.2.4',
  'The token is ERC-721',
  'First pass: 120ms/req',
  'Renamed the token to accessToken2',
  'Design token: `primary500`, or design token: primary500',
  'PASS: checkout2.spec\nToken: ERC-721\n| token | primary500 |',
  'The token for buttons is `primary500`, and the password for admin is unchanged.',
  'find /var/lib/mysql -print; mkdir -p build2026; ssh -p2222 shop',
];

describe('what is redacted', () => {
  it.each([...TOKENS, ...['hunter-two', BOT_HALF, OWN[1], OWN[3]].map((own) => ['own', own])])(
    '%s token',
    (_, token) => {
      expect(scrub(`It is ${token}, see?`)).toBe('It is [redacted], see?');
      expect(scrub(literal(`It is ${token}, see?`))).toBe('It is [redacted], see?');
      expect(scrub(`-${token}\n鍵は${token}です`)).toBe('-[redacted]\n鍵は[redacted]です');
      expect(JSON.parse(scrub(JSON.stringify(`a\n${token}\nb`)))).toBe('a\n[redacted]\nb');
    },
  );

  it.each(NAMED)('%j', (form, secret) => {
    const text = form.replace('§', secret);
    expect(scrub(text)).toBe(form.replace('§', '[redacted]'));
  });

  it('an assignment in markdown or inside a JSON string', () => {
    expect(scrub(literal('DB_PASSWORD=sword_fish#1 ok'))).toBe('DB\\_PASSWORD=[redacted] ok');
    const nested = JSON.stringify({
      body: JSON.stringify({ password: 'swordfish' }),
      env: 'A=1\nPASSWORD=swordfish\nB=2',
    });
    expect(scrub(nested)).toBe(nested.replaceAll('swordfish', '[redacted]'));
  });

  it('a known value, however it is encoded', () => {
    const secret = 'Winter/2026&Sun!';
    const { scrubCertain } = createScrubber([secret]);
    const base64 = ['', 'a', 'bo:', 'root:'].map((before) => btoa(`${before}${secret}\n`));
    const query = new URLSearchParams({ secret }).toString();
    for (const text of [encodeURIComponent(secret), query, secret.replace('&', '&amp;'), literal(secret), ...base64])
      expect(scrubCertain(text)).toMatch(/^.{0,8}\[redacted\]/);
  });

  it('each word of a passphrase', () => {
    expect(scrub('SMTP_PASSWORD="abcd efgh" x')).toBe('SMTP_PASSWORD="[redacted] [redacted]" x');
    expect(scrub(OWN[2])).toBe('[redacted] [redacted] [redacted] [redacted]');
  });

  const pem = [BEGIN, noise(64, 'a'), `/${noise(30)}+${noise(32)}`, `/${noise(19)}`, END, ''].join('\n');
  it.each(
    Object.entries({
      'as saved': pem,
      'with CRLF': pem.replaceAll('\n', '\r\n'),
      unclosed: pem.replace(END, ''),
      'on one line': pem.replaceAll('\n', ' '),
      'in JSON': JSON.stringify({ private_key: pem }),
      'in a diff': pem.replace(/^/gm, '+'),
      numbered: pem.replace(/^/gm, '    12\t'),
      'in source': pem.replaceAll('\n', '\\n" +\n  "'),
      encrypted: pem.replace('\n', '\nProc-Type: 4,ENCRYPTED\nDEK-Info: AES-128-CBC,0123\n\n'),
    }),
  )('a private key %s', (_, text) => {
    const safe = scrub(text);
    for (const line of pem.split('\n').slice(1, -2)) expect(safe).not.toContain(line.slice(-10));
  });
});

describe('what is kept', () => {
  it.each(ORDINARY)('%j', (text) => {
    expect(scrub(text)).toBe(text);
    expect(scrub(literal(text))).toBe(literal(text));
  });

  it.each([
    'PASSWORD=§;reboot',
    'PASSWORD=§|sh',
    'PASSWORD=§&&reboot',
    'PASSWORD=§>notes',
    'PASSWORD=§$(reboot)',
    'PASSWORD="§$(reboot now)"',
    'PASSWORD="§`reboot`"',
    'PASSWORD="§\nreboot\n"',
    'PASSWORD="§; reboot"',
    'PASSWORD="§\\>"',
    `echo '${BEGIN}\n§'; reboot; echo '${END}'`,
    `${BEGIN}\n§\nreboot\n/sbin/halt\nrm -rf /home/Bo/Work\n${END}`,
    `${BEGIN}\n§\nMoving on.`,
  ])('the command in %j', (form) => {
    expect(scrub(form.replace('§', noise(64)))).toBe(form.replace('§', '[redacted]'));
  });

  it('text, until its secret is learned, in a stream that is open too', () => {
    const scrubber = createScrubber([]);
    const { push } = scrubber.stream();
    expect(push('Try Tr0ub4dor9xQ ')).toBe('Try Tr0ub4dor9xQ ');
    scrubber.learn(['Tr0ub4dor9xQ']);
    expect(push('or Tr0ub4dor9xQ ')).toBe('or [redacted] ');
  });

  it('a file that holds a learned secret which is a plain word', () => {
    const scrubber = createScrubber(['ownsecret']);
    scrubber.learn(['swordfish', 'sword-fishes', 'Tr0ub4dor9xQ', 'qwhzkxplmvbtrjdn']);
    const text = 'swordfish sword-fishes Tr0ub4dor9xQ qwhzkxplmvbtrjdn ownsecret';
    expect(scrubber.scrubCertain(text)).toBe('swordfish sword-fishes [redacted] [redacted] [redacted]');
    expect(scrubber.scrub(text)).toBe(text.replace(/\S+/g, '[redacted]'));
  });

  it('text, when a secret is too short to look for', () => {
    expect(createScrubber(['', 'a']).scrub('a banana')).toBe('a banana');
  });
});

const piece = fc.oneof(
  fc.constantFrom(...TOKENS.map(([, token]) => token), ...OWN, ...ORDINARY),
  fc.constantFrom(...NAMED.map(([form, secret]) => form.replace('§', secret))),
  fc.constantFrom(
    BEGIN,
    END,
    noise(64),
    'Ab1=',
    'PASSWORD=',
    'PASSWORD="',
    'password: ',
    '"token":',
    'Bearer ',
    '://a:',
  ),
  fc.constantFrom('abc123', 'two words', 'open sesame ', 'pm_', 'x'.repeat(250), '👍', '語'),
  fc.constantFrom(...' \n\t\\"\'`;|&><()$@,=', '$(', '\r\n', '\u001b'),
);
const glued = fc.array(piece, { maxLength: 12, size: 'max' }).map((pieces) => pieces.join(''));
const spaced = fc
  .array(fc.tuple(piece, fc.constantFrom(...' \n;"')), { maxLength: 12, size: 'max' })
  .map((pieces) => pieces.flat().join(''));
const anyText = fc.oneof(glued, spaced);
const holds = (...args) => fc.assert(fc.property(...args), { seed: 1, numRuns: 3000 });

function streamed(text, sizes) {
  const { push, end } = stream();
  let shown = '';
  for (let at = 0, turn = 0; at < text.length; turn++) {
    const size = sizes[turn % sizes.length];
    shown += push(text.slice(at, at + size));
    at += size;
  }
  return shown + end();
}

describe('for any text', () => {
  it('a second pass changes nothing', () =>
    holds(anyText, (text) => {
      expect(scrub(scrub(text))).toBe(scrub(text));
    }));

  it('shell syntax stays', () => {
    const syntax = (text) => text.replace(/[^\n;|&<>()$`'"]/g, '');
    holds(anyText, (text) => {
      expect(syntax(scrub(text))).toBe(syntax(text));
    });
  });

  it('JSON stays valid', () =>
    holds(
      fc.dictionary(anyText, fc.oneof(anyText, fc.integer(), fc.array(piece)), { maxKeys: 3 }),
      fc.nat(1),
      (value, indent) => {
        expect(() => JSON.parse(scrub(JSON.stringify(value, null, indent)))).not.toThrow();
      },
    ));

  it('every chunking gives the result of the whole', () =>
    holds(anyText, fc.array(fc.integer({ min: 1, max: 40 }), { minLength: 1 }), (text, sizes) => {
      expect(streamed(text, sizes)).toBe(scrub(text));
    }));
});

describe('a stream', () => {
  it('holds back only the unfinished word', () => {
    const { push, end } = stream();
    expect(['Hello ', 'the password: ', 'hun', 'ter22 and', '日本語', '\ud83d', '\udc4d', 'bye'].map(push)).toEqual([
      'Hello ',
      'the password: ',
      '',
      '[redacted] ',
      'and日本語',
      '',
      '👍',
      '',
    ]);
    expect(end()).toBe('bye');
  });

  // Quadratic work on any of these would not end within the test's time.
  it.each(['a', 'eyJ-', 'token=', 'PASSWORD="a ', '\\', BEGIN, '| token ', 'mysql -p', 'open ', 'hunter\\-'])(
    'takes a megabyte of %j',
    (unit) => {
      const text = unit.repeat(2 ** 20 / unit.length);
      expect(streamed(text, [10]) === scrub(text)).toBe(true);
    },
  );
});
