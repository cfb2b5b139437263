// Meta's side of the webhook: signs each body, and repeats it until it is answered with 200.
import { createHmac, randomUUID } from 'node:crypto';
import { Agent, request } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import { BOT } from './phone.ts';

const RETRY_MS = 50;

export const newMessageId = () => `wamid.${randomUUID()}`;
export const seconds = (ms = Date.now()) => `${Math.floor(ms / 1000)}`;

export function createWebhooks(account: { url: string; appSecret: string; phoneNumberId: string; latency: number }) {
  const agent = new Agent({ keepAlive: true });
  const sign = (body: string | Buffer) =>
    `sha256=${createHmac('sha256', account.appSecret).update(body).digest('hex')}`;
  let closed = false;
  let owed = 0;

  /** One attempt. Resolves to the status, or to 0 if there was no answer. */
  function post(body: string | Buffer, headers: object = { 'x-hub-signature-256': sign(body) }) {
    return new Promise<number>((resolve) => {
      const options = { method: 'POST', agent, headers: { 'content-type': 'application/json', ...headers } };
      request(account.url, options, (response) => resolve(response.resume().statusCode ?? 0))
        .on('error', () => resolve(0))
        .end(body);
    });
  }

  return {
    sign,
    post,
    /** The body of a webhook with this `value`. Meta escapes all that is not ASCII. */
    wrap(value: object) {
      const metadata = { display_phone_number: BOT, phone_number_id: account.phoneNumberId };
      const changes = [{ field: 'messages', value: { messaging_product: 'whatsapp', metadata, ...value } }];
      return JSON.stringify({ object: 'whatsapp_business_account', entry: [{ id: '1', changes }] }).replace(
        /[\u0080-\uffff]/g,
        (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`,
      );
    },
    async deliver(body: string) {
      owed++;
      if (account.latency) await sleep(account.latency / 2);
      while (!closed && (await post(body)) !== 200) await sleep(RETRY_MS);
      owed--;
    },
    /** How many have not been answered with 200 yet. */
    owed: () => owed,
    close() {
      closed = true;
      agent.destroy();
    },
  };
}
