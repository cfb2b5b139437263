// What a start finds after a crash, a full disk, `sudo` or a hasty paste.

import { spawnSync } from 'node:child_process';
import { chmodSync, existsSync, readFileSync, renameSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, it, onTestFinished } from 'vitest';
import { CHANNELS } from '../../services/channels.ts';
import { allSecrets, keyFile, knownSecrets, masterKey, readSecret } from '../../shared/secrets/secrets.ts';
import { startBridge } from '../support/bridge.ts';
import { makeHome } from '../support/home.ts';
import { bundle } from '../support/services.ts';
import { machineAllows } from '../support/tools.ts';
import { prepare } from './fixture.ts';
import { newUser } from './init/rig.ts';

async function newRig() {
  const rig = await prepare();
  onTestFinished(rig.close);
  return rig;
}

/** A bridge that has run once, and whose gateway is stopped. */
async function usedBridge() {
  const bridge = await startBridge({ topics: false });
  onTestFinished(bridge.close);
  await bridge.stop('gateway');
  async function refusal() {
    await bridge.start('gateway', 'failed');
    expect(await bridge.stop('gateway', 0)).toBe(78);
    return bridge.health('gateway')?.problem;
  }
  return { ...bridge, refusal };
}

describe('approval.key', () => {
  it('is refused when empty, cut or quoted, and nothing is given up for it', async () => {
    const { home, refusal, start, audit } = await usedBridge();
    const key = readFileSync(keyFile(home), 'utf8');
    for (const damaged of ['', key.slice(0, 5), key.slice(0, -1), `"${key}"`, '\0'.repeat(key.length)]) {
      writeFileSync(keyFile(home), damaged);
      expect(await refusal()).toMatch(/approval\.key is damaged/);
    }
    writeFileSync(keyFile(home), `\ufeff${key}\r\n`);
    await start('gateway');
    expect(audit('key.changed')).toEqual([]);
  });

  it('is named by start and doctor when empty', async () => {
    const { home, caraka } = await newRig();
    writeFileSync(keyFile(home), '');
    expect(await caraka('start --detach')).toMatchObject({ code: 78, stderr: expect.stringContaining('approval.key') });
    expect(await caraka('doctor')).toMatchObject({ code: 1, stdout: expect.stringContaining('key is damaged') });
  });
});

describe('state.db', () => {
  it('is refused untouched when it is empty, and made anew once it is moved away', async () => {
    const { home, env, refusal, start, stop, audit } = await usedBridge();
    await start('gateway');
    await stop('gateway', 'SIGKILL');
    const logBytes = statSync(`${home.database}-wal`).size;
    writeFileSync(home.database, '');
    expect(await refusal()).toMatch(/state\.db is damaged/);
    expect(`${spawnSync(process.execPath, [bundle('caraka'), 'audit'], { env }).stderr}`).toContain('is damaged');
    expect([statSync(home.database).size, statSync(`${home.database}-wal`).size]).toEqual([0, logBytes]);

    renameSync(home.database, join(home.base, 'moved'));
    await start('gateway');
    expect(audit('gateway.started')).toHaveLength(1);
  });

  it('is not left empty by a first start that dies after it made the key', async () => {
    const { home, env, caraka } = await newRig();
    masterKey(home);
    // With room for a status and no more, the first write of the database fails.
    spawnSync('sh', ['-c', 'ulimit -f 2; exec "$@"', '-', process.execPath, bundle('gateway')], { env });
    expect(existsSync(home.database)).toBe(false);
    expect((await caraka('start --detach')).code).toBe(0);
  });
});

describe('start --detach', () => {
  function runUnder([program, ...flags], env, ...words) {
    return spawnSync(program, [...flags, process.execPath, bundle('caraka'), ...words], { env, encoding: 'utf8' });
  }
  const detach = (env, ...wrapper) => runUnder(wrapper, env, 'start', '--detach');

  it('says that the disk is full', async () => {
    const { env } = await newRig();
    const { status, stderr } = detach(env, 'sh', '-c', 'ulimit -f 0; exec "$@"', '-');
    expect([status, stderr]).toEqual([1, expect.stringContaining('Free some disk space')]);
    expect(stderr).not.toContain('ctl logs');
  });

  // Without its capabilities, root is bound by file modes like anyone else.
  const isRoot = process.getuid?.() === 0;
  const unprivileged = isRoot ? ['setpriv', '--bounding-set=-all', '--inh-caps=-all'] : ['env'];
  const canDrop = !isRoot || machineAllows('drop the capabilities of root', [...unprivileged, 'true']);

  it.runIf(canDrop).each(['state.db', 'secrets/approval.key', 'logs/gateway.log'])(
    'names %s when this user may not use it',
    async (name) => {
      const { home, env } = await newRig();
      writeFileSync(join(home.root, name), 'left by another user');
      chmodSync(join(home.root, name), 0);
      const { status, stderr } = detach(env, ...unprivileged);
      expect([status, stderr]).toEqual([78, expect.stringMatching(`${name}.*sudo chown`)]);
    },
  );

  it.runIf(canDrop)('gives the same advice in the commands that one tries next', async () => {
    const { home, env } = await newRig();
    chmodSync(home.run, 0);
    onTestFinished(() => chmodSync(home.run, 0o700));
    for (const verb of ['status', 'stop', 'doctor'])
      expect(runUnder(unprivileged, env, verb).stderr).toMatch(/run\. .*sudo chown/);
  });
});

describe('a secret with more than itself in it', () => {
  const SLIPS = [
    [(secret) => `"${secret}"`, 'in quotes'],
    [(secret) => `'${secret}'\n`, 'in quotes'],
    [(secret) => `“${secret}”`, 'in quotes'],
    [(secret) => `TOKEN=${secret}`, 'NAME=value'],
    [(secret) => `export CARAKA_TELEGRAM_TOKEN="${secret}"`, 'NAME=value'],
    [(secret) => `bot_token: ${secret}`, 'NAME=value'],
    [(secret) => `# the bot\n${secret}`, 'more than one line'],
  ];

  it('is named for what it is, for every secret, and is scrubbed all the same', () => {
    const home = makeHome();
    onTestFinished(home.remove);
    const secrets = fc.stringMatching(/^[\w.:/+-]{20,60}={0,2}$/);
    const check = (wanted, secret, [spoil, said]) => {
      const name = wanted.file;
      home.writeSecret(name, secret);
      expect(readSecret(home, wanted)).toBe(secret);
      home.writeSecret(name, spoil(secret));
      expect(() => readSecret(home, wanted)).toThrow(new RegExp(`${name}: .*${said}`));
      expect(knownSecrets(home, CHANNELS)).toContain(secret);
    };
    const property = fc.property(fc.constantFrom(...allSecrets(CHANNELS)), secrets, fc.constantFrom(...SLIPS), check);
    fc.assert(property, { seed: 11, numRuns: 150 });
  });

  it('is named by start and doctor, in a file or a variable, and never printed', async () => {
    const { home, tg, caraka } = await newRig();
    home.writeSecret('telegram.token', `TOKEN=${tg.token}`);
    for (const [variable, said] of [
      ['', /telegram\.token: .*NAME=value/],
      [`"${tg.token}"`, /CARAKA_TELEGRAM_TOKEN: .*in quotes/],
    ])
      for (const words of ['start --detach', 'doctor']) {
        const { stdout, stderr } = await caraka(words, { CARAKA_TELEGRAM_TOKEN: variable });
        expect(stdout + stderr).toMatch(said);
        expect(stdout + stderr).not.toContain(tg.token);
      }
  });

  it("is named at the start when it is Titen's, which would only fail in silence", async () => {
    const { home, config, caraka, tg } = await newRig();
    home.writeConfig({ ...config, memory: { provider: 'titen', endpoint: tg.apiRoot } });
    const { code, stderr } = await caraka('start --detach', { CARAKA_TITEN_API_KEY: '"made-up-titen-key"' });
    expect([code, stderr]).toEqual([0, expect.stringMatching(/CARAKA_TITEN_API_KEY: .*in quotes/)]);
  });

  it('is named by init, which can also replace a saved one', async () => {
    const { init, script, home, tg, secret } = await newUser();
    const piped = (input) => init([...script.flags, '--token-file', '-'], { input });
    expect(await piped(`"${tg.token}"`)).toMatchObject({ code: 78, output: expect.stringContaining('in quotes') });
    expect((await piped(Buffer.from(`\ufeff${tg.token}\r\n`, 'utf16le'))).output).toContain('UTF-8');
    home.writeSecret('telegram.token', `TOKEN=${tg.token}`);
    expect((await init(script.flags)).output).toMatch(/telegram\.token: .*NAME=value/);
    expect((await piped(tg.token)).code).toBe(0);
    expect(secret('telegram.token')).toBe(tg.token);
  });
});
