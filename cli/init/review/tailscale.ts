// Gives the review page an HTTPS address with `tailscale serve`, which only the user's tailnet can reach. The page gets
// a port of its own. So nothing that the user serves is replaced, and no other page shares its origin and its storage.
import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import * as z from 'zod/v4';
import type { Language } from '../../../shared/base/catalogue.ts';
import { messageOf, SetupError } from '../../../shared/base/errors.ts';
import { findProgram } from '../../../shared/presets/presets.ts';
import { localUrlOf } from './probe.ts';
import { reviewTexts } from './texts.ts';

const TIMEOUT_MS = 30_000;
const FIRST_SPARE_PORT = 8443;

/** The Mac app does not put its command on PATH. */
export const findTailscale = () =>
  findProgram('tailscale') ?? findProgram('/Applications/Tailscale.app/Contents/MacOS/Tailscale');

const Status = z.object({
  BackendState: z.string(),
  Self: z.object({ DNSName: z.string() }).nullish(),
  CertDomains: z.array(z.string()).nullish(),
});

/** `TCP` is keyed by port, and the others by `host:port`. */
const Served = z.object({
  TCP: z.record(z.string(), z.object({ HTTPS: z.boolean().optional() })).optional(),
  Web: z
    .record(z.string(), z.object({ Handlers: z.record(z.string(), z.object({ Proxy: z.string().optional() })) }))
    .optional(),
  AllowFunnel: z.record(z.string(), z.boolean()).optional(),
});
/** `Foreground` has what is served only until a command in some terminal ends. */
const ServeStatus = Served.extend({ Foreground: z.record(z.string(), Served).optional() }).nullable();

const portIn = (hostAndPort: string) => Number(hostAndPort.split(':').at(-1));

/** Finds the HTTPS port that already leads to the page's port, or else a free one. */
export function planServing(status: z.infer<typeof ServeStatus>, host: string, port: number) {
  const leadsToPage = (proxy = '') => new RegExp(`^http://(127\\.0\\.0\\.1|localhost):${port}/?$`).test(proxy);
  const all = [status ?? {}, ...Object.values(status?.Foreground ?? {})];
  const funnels = all.flatMap(({ AllowFunnel = {} }) => Object.keys(AllowFunnel).filter((site) => AllowFunnel[site]));
  const isPublic = all.some(({ Web }) =>
    funnels.some((site) => Object.values(Web?.[site]?.Handlers ?? {}).some((handler) => leadsToPage(handler.Proxy))),
  );
  if (isPublic) return { state: 'public' as const };

  for (const [site, { Handlers }] of Object.entries(status?.Web ?? {})) {
    const httpsPort = portIn(site);
    if (site === `${host}:${httpsPort}` && status?.TCP?.[httpsPort]?.HTTPS && leadsToPage(Handlers['/']?.Proxy))
      return { state: 'served' as const, httpsPort };
  }
  const takenPorts = new Set([...all.flatMap(({ TCP = {} }) => Object.keys(TCP)), ...funnels].map(portIn));
  let httpsPort = 443;
  while (takenPorts.has(httpsPort)) httpsPort = Math.max(httpsPort + 1, FIRST_SPARE_PORT);
  return { state: 'free' as const, httpsPort };
}

/** Returns the page's address, and the function that takes back what this call changed. Throws a SetupError. */
export async function serveOnTailnet(program: string, port: number, language: Language) {
  const texts = reviewTexts[language].tailscale;
  async function run(...args: string[]) {
    try {
      return (await promisify(execFile)(program, args, { timeout: TIMEOUT_MS, maxBuffer: 2 ** 26 })).stdout;
    } catch (error) {
      const why = (error as { stderr?: string }).stderr?.trim() || messageOf(error).trim();
      throw new SetupError(/access denied/i.test(why) ? texts.denied : texts.failed(why));
    }
  }
  async function read<Schema extends z.ZodType>(schema: Schema, ...args: string[]) {
    const json = await run(...args, '--json');
    try {
      return schema.parse(JSON.parse(json));
    } catch {
      throw new SetupError(texts.failed(texts.unreadable));
    }
  }

  const { BackendState, Self, CertDomains } = await read(Status, 'status');
  if (BackendState !== 'Running') throw new SetupError(texts.down);
  const host = Self?.DNSName.replace(/\.$/, '');
  // Without certificates, `tailscale serve` would wait for somebody to turn them on.
  if (!host || !CertDomains?.includes(host)) throw new SetupError(texts.noHttps);
  const { state, httpsPort } = planServing(await read(ServeStatus, 'serve', 'status'), host, port);
  if (state === 'public') throw new SetupError(texts.funnel(port));
  if (state === 'free') await run('serve', '--bg', `--https=${httpsPort}`, localUrlOf(port));
  return {
    url: new URL(`https://${host}:${httpsPort}`).href,
    async undo() {
      if (state === 'free') await run('serve', `--https=${httpsPort}`, 'off');
    },
  };
}
