// A bridge with the review page, behind a proxy as a user's is, and a phone's browser to open it in.
import { mkdirSync, mkdtempSync, writeFileSync } from 'node:fs';
import { createServer, request } from 'node:http';
import { dirname, join } from 'node:path';
import type { Browser, BrowserContextOptions, Page } from 'playwright-core';
import { startBridge } from '../../support/bridge.ts';
import { shell } from '../../support/fakes/agent.ts';
import { listen, reservePort } from '../../support/listen.ts';

export const ORIGIN = 'https://laptop.example.ts.net';
export const PREFIX = '/caraka';
export const PHONE = { viewport: { width: 390, height: 780 }, hasTouch: true, isMobile: true };

/** New contents by path. Null deletes the file. */
export type Edits = Record<string, string | Buffer | null>;

/** A command that makes these edits in the folder in which it runs. Their contents wait in a new folder in `base`. */
export function commandFor(edits: Edits, base: string) {
  const folder = mkdtempSync(join(base, 'edits-'));
  const deleted = Object.keys(edits).filter((path) => edits[path] === null);
  for (const [path, content] of Object.entries(edits).filter(([, each]) => each !== null)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), content);
  }
  return [`cp -R ${folder}/. .`, ...deleted.map((path) => `rm '${path}'`)].join(' && ');
}

/** Like `tailscale serve --set-path`, it takes the prefix off, and answers 502 while the service is down. */
function startProxy(port: number) {
  const server = createServer((incoming, outgoing) => {
    const { method, headers, url } = incoming;
    const forwarded = request({ host: '127.0.0.1', port, method, headers, path: url.slice(PREFIX.length) }, (answer) =>
      answer.on('error', () => outgoing.destroy()).pipe(outgoing.writeHead(answer.statusCode, answer.headers)),
    );
    forwarded.on('error', () =>
      outgoing.headersSent ? outgoing.destroy() : outgoing.writeHead(502).end('Bad Gateway'),
    );
    outgoing.on('close', () => forwarded.destroy());
    incoming.pipe(forwarded);
  });
  return listen(server);
}

/** `start` is `startBridge`, or another way to start a bridge with these options. */
export async function startReview({ config, ...options } = {}, start = startBridge) {
  const port = await reservePort();
  const review = { url: `${ORIGIN}${PREFIX}/`, port };
  const bridge = await start({ topics: false, ...options, config: { review, ...config } });
  const proxy = await startProxy(port);
  async function close() {
    await proxy.close();
    await bridge.close();
  }
  await bridge.start('review').catch((error) => close().then(() => Promise.reject(error)));

  return {
    ...bridge,
    port,
    close,
    /** Where an address of the page is on loopback. */
    local: (address: string) => address.replace(ORIGIN, proxy.url),
    /** Has the agent make the edits, and returns the evidence line. */
    async turn(title: string, edits: Edits, person = bridge.owner) {
      const command = commandFor(edits, bridge.home.base);
      const task = bridge.agent.script([{ ask: shell(command), execute: true }, { say: 'Done.' }]);
      person.say(`${title} ${task.prompt}`);
      person.tap(await person.card('cp -R'), 'Allow');
      return person.card('📊');
    },
  };
}

/** Stands for Telegram's side of a Mini App. `events` has what the page has told the app. */
async function addMiniAppBridge(page: Page) {
  const events = [];
  await page.exposeFunction('tellApp', (name, json) => events.push({ name, ...JSON.parse(json) }));
  await page.addInitScript('window.TelegramWebviewProxy = { postEvent: (name, json) => tellApp(name, json) }');
  const send = (name: string, data?: object) =>
    page.evaluate(([event, params]) => window.Telegram.WebView.receiveEvent(event, params), [name, data]);
  return { events, send };
}

/** A phone whose storage outlasts its pages. `errors` has every script error, and every breach of the policy. */
export async function newPhone(browser: Browser, options: BrowserContextOptions = {}) {
  const context = await browser.newContext({ ...PHONE, ...options });
  const errors: string[] = [];
  context.on('weberror', (error) => errors.push(error.error().stack));
  context.on('dialog', (dialog) => errors.push(`A script showed: ${dialog.message()}`));
  context.on('console', (message) => {
    if (message.type() === 'error' && !message.text().startsWith('Failed to load resource'))
      errors.push(message.text());
  });
  context.on('request', (sent) => /^(data:|http:\/\/127\.0\.0\.1:)/.test(sent.url()) || errors.push(sent.url()));

  async function open(address: string) {
    const page = await context.newPage();
    const app = await addMiniAppBridge(page);
    await page.goto(address);
    const file = (path: string) => page.locator(`.file[data-path="${path}"]`);
    return {
      page,
      app,
      file,
      sheet: page.getByRole('dialog'),
      button: (name: string | RegExp) => page.getByRole('button', { name, exact: true }),
      sees: (text: string | RegExp) => page.getByText(text).filter({ visible: true }).first().waitFor(),
      /** Goes to a file by way of the list in the bar. */
      async jumpTo(path: string) {
        await page.getByRole('button', { name: /^Files:/ }).tap();
        await page.getByRole('searchbox').fill(path);
        await page.getByRole('dialog').getByRole('listitem').getByRole('button').first().tap();
        return file(path);
      },
      async comment(path: string, line: string, text: string) {
        await file(path).locator('.row', { hasText: line }).first().locator('code').tap();
        await page.locator('textarea:focus').fill(text);
        await file(path).getByRole('button', { name: 'Done' }).tap();
      },
    };
  }
  return { context, errors, open };
}
