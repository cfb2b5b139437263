// A gateway's home and another machine's, with a stand-in for `ssh` that runs the far end's command on this machine.
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { onTestFinished } from 'vitest';
import { parse } from 'yaml';
import { readText } from '../../../shared/base/files.ts';
import { makeHome } from '../../support/home.ts';
import { createServices } from '../../support/services.ts';
import { until } from '../../support/until.ts';
import { commandIn } from '../command.ts';

export const HOST = 'me@server';

/** Like sshd, it runs the forced command for a key that has one, with a bare environment. */
const standInSsh = (folder: string, farUser: string) => `#!/bin/sh
echo "$$ $*" >>'${folder}/calls'
if [ -e '${folder}/error' ]; then cat '${folder}/error' >&2; exit 255; fi
for word; do case $word in IdentityFile=*) key=$(echo "$word" | cut -d'"' -f2);; esac; done
if [ -n "$key" ]; then
  line=$(grep -sF "$(ssh-keygen -y -f "$key" | cut -d' ' -f2)" '${farUser}/.ssh/authorized_keys')
  if [ -n "$line" ]; then word=$(echo "$line" | cut -d'"' -f2); fi
fi
exec env -i HOME='${farUser}' PATH=/usr/bin:/bin sh -c "$word"
`;

export function prepareMachines(gatewayConfig: object = {}) {
  const [gateway, laptop] = [makeHome(), makeHome()];
  gateway.writeConfig({ workspaces: [], ...gatewayConfig });
  const bin = join(laptop.base, 'bin');
  mkdirSync(bin);
  writeFileSync(join(bin, 'ssh'), standInSsh(bin, gateway.user), { mode: 0o755 });
  const env = { ...laptop.env, PATH: `${bin}${delimiter}${laptop.env.PATH}` };
  const [onGateway, onLaptop] = [commandIn(gateway.env), commandIn(env)];
  const [gatewayServices, laptopServices] = [createServices(gateway, gateway.env), createServices(laptop, env)];
  const shop = laptop.makeWorkspace('shop');
  onTestFinished(async () => {
    await onLaptop('stop');
    await Promise.all([laptopServices.close(), gatewayServices.close()]);
    for (const home of [gateway, laptop]) home.remove();
  });

  async function invite(name = 'laptop') {
    const { stdout } = await onGateway('machine', 'add', name, '--host', HOST);
    return stdout.trim().split(' ').at(-1) as string;
  }
  const joinWith = (code: string, ...flags: string[]) =>
    onLaptop('join', HOST, '--code', code, '--workspace', shop, '--agent', 'sample', ...flags);
  const explain = () => `${laptopServices.logs()}\n${gatewayServices.logs()}`;

  return {
    gateway,
    laptop,
    shop,
    env,
    onGateway,
    onLaptop,
    gatewayServices,
    laptopServices,
    invite,
    joinWith,
    /** Joins as `laptop`, and throws if that fails. */
    async join(flag = '--authorize') {
      const result = await joinWith(await invite(), flag);
      if (result.code !== 0) throw new Error(result.stdout + result.stderr);
      return result;
    },
    authorizedKeys: join(gateway.user, '.ssh', 'authorized_keys'),
    /** While this file exists, `ssh` fails with its text. */
    sshErrorFile: join(bin, 'error'),
    /** The pid and the arguments of each `ssh` so far. */
    sshCalls: () => (readText(join(bin, 'calls')) ?? '').split('\n').filter(Boolean),
    laptopConfig: () => (existsSync(laptop.config) ? parse(readFileSync(laptop.config, 'utf8')) : undefined),
    until: <Value>(what: string, probe: () => Value) => until(what, probe, { explain }),
  };
}
