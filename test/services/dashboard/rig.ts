// The built `caraka dashboard`, and the two ways of visiting it: plain requests, and Chromium.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { bundle } from '../../support/services.ts';
import { findTool } from '../../support/tools.ts';
import { until } from '../../support/until.ts';

export const PANELS = ['', 'sessions', 'runs', 'approvals', 'audit', 'policy', 'memory'];

/** Resolves once the command has printed a link or ended. */
export async function runDashboard(env: NodeJS.ProcessEnv, flags = ['--port', '0']) {
  const child = spawn(process.execPath, [bundle('caraka'), 'dashboard', ...flags], { env });
  const output = { stdout: '', stderr: '' };
  for (const name of ['stdout', 'stderr'] as const)
    child[name].on('data', (data) => {
      output[name] += data;
    });
  let over = false;
  const ended = once(child, 'close').then(([code]) => {
    over = true;
    return code as number;
  });
  const findLink = () => output.stdout.match(/http:[^\s"]+/)?.[0] ?? '';
  await until('a link', () => over || findLink(), { explain: () => output.stderr });
  return {
    output,
    ended,
    link: findLink(),
    port: findLink() && new URL(findLink()).port,
    /** Resolves once the command and its server process have both exited, since they share the output pipes. */
    stop() {
      child.kill();
      return ended;
    },
  };
}

export async function signIn(link: string) {
  const reply = await fetch(link);
  const setCookie = reply.headers.get('set-cookie') ?? '';
  const cookie = setCookie.split(';')[0] ?? '';
  const root = new URL(/url=([^"]*)/.exec(await reply.text())?.[1] ?? '', link).href;
  const get = (path: string) => fetch(new URL(path, root), { headers: { cookie } });
  return { root, cookie, setCookie, get, text: async (path: string) => (await get(path)).text() };
}

/** The text of some HTML, on one line. */
export const wordsOf = (html: string) => html.replace(/<[^>]*>/g, ' ').replace(/\s+/g, ' ');

export async function launchChromium() {
  const { chromium } = await import('playwright-core');
  return chromium.launch({ executablePath: findTool('chromium'), args: ['--disable-gpu', '--disable-quic'] });
}
