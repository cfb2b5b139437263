// A strict fake WhatsApp Cloud API on loopback, with the people's side of the chat and a record of both.
import { createHmac } from 'node:crypto';
import { createServer, type IncomingMessage } from 'node:http';
import { buffer } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { listen, reservePort } from '../../listen.ts';
import { now } from '../../until.ts';
import { checked, checkUpload, Message, Refusal, Typing } from './cloud-rules.ts';
import { createWebhooks, newMessageId, seconds } from './cloud-webhooks.ts';
import { BOT, IDS, OWNER, onScreen, type Shown } from './phone.ts';

export { Refusal };

const WINDOW_MS = 24 * 3600_000;
const [ACCOUNT_ID, APP_ID] = ['2600000000', '3700000000'];
/** Meta subscribes an app of its own to a new account. */
const OTHER_APP_ID = '4800000000';
const PAIR = { everyMs: 6000, burst: 45 };

export interface Call {
  t: number;
  path: string;
  /** A message's JSON, or an upload's fields. */
  body?: Record<string, unknown>;
  error?: string;
  /** Set by a fault: the message is accepted, and then fails with this code. */
  failLater?: number;
  /** Set by a fault: the call takes effect, and its answer waits this long. */
  holdMs?: number;
  /** Set by a fault: the call takes effect, and the connection drops in place of its answer. */
  loseAnswer?: boolean;
}

export interface CloudOptions {
  /** A round trip in ms. A webhook takes half of it. */
  latency?: number;
  /** Whether one person gets at most a message in six seconds, after a burst of 45. */
  pairRate?: boolean;
  /** Whether the app is subscribed to the business account, as set-up leaves it. If not, no webhook is sent. */
  subscribed?: boolean;
  /** Makes it one of Meta's test numbers, which writes only to these, and only as they were written. */
  testRecipients?: string[];
}

export async function startCloud({
  latency = 0,
  pairRate = true,
  subscribed = true,
  testRecipients,
}: CloudOptions = {}) {
  const port = await reservePort();
  const account = {
    phoneNumberId: '1500000000',
    token: `EAAG${'madeUpToken'.repeat(6)}`,
    appSecret: 'made-up-app-secret-0123456789abc',
    verifyToken: 'made-up-verify-token',
    url: `http://127.0.0.1:${port}/whatsapp`,
  };
  const webhooks = createWebhooks({ ...account, latency });
  const calls: Call[] = [];
  const shown: Shown[] = [];
  const faults = new Set<(call: Call) => unknown>();
  const media = new Map<string, { bytes: Buffer; mime: string; sentAs?: string; url?: string }>();
  const received = new Set<string>();
  const wroteAt = new Map<string, number>();
  const paidUntil = new Map<string, number>();
  const app = { subscribed, mayManage: true };
  let lastWebhook = '';

  const deliver = async (body: string) => app.subscribed && webhooks.deliver(body);

  function subscriptions(method?: string) {
    if (!app.mayManage) throw new Refusal(200, 'Requires whatsapp_business_management permission', 403);
    if (method === 'POST') {
      app.subscribed = true;
      return { success: true };
    }
    const ids = app.subscribed ? [OTHER_APP_ID, APP_ID] : [OTHER_APP_ID];
    return { data: ids.map((id) => ({ whatsapp_business_api_data: { id, name: `App ${id}` } })) };
  }

  function describeNumber(field: string | null) {
    const { phoneNumberId: id } = account;
    if (field === 'display_phone_number') return { id, display_phone_number: `+${BOT}` };
    if (field !== 'health_status') throw new Refusal(100, `Tried accessing nonexisting field (${field})`);
    const entities = Object.entries({ PHONE_NUMBER: id, WABA: ACCOUNT_ID, BUSINESS: '5900000000', APP: APP_ID });
    return { id, health_status: { entities: entities.map(([entity_type, id]) => ({ entity_type, id })) } };
  }

  function status(id: string, to: string, code?: number) {
    const errors = code === undefined ? undefined : [{ code, title: `error ${code}` }];
    const statuses = [{ id, status: errors ? 'failed' : 'delivered', timestamp: seconds(), recipient_id: to, errors }];
    void deliver(webhooks.wrap({ statuses }));
  }

  function send(call: Call) {
    const { to: written, type, [type]: content } = checked(Message, call.body);
    const file = content.id && media.get(content.id);
    if (content.id && file?.sentAs !== type) throw new Refusal(131009, 'No such media of this kind');
    if (testRecipients && !testRecipients.includes(written)) throw new Refusal(131030, 'Recipient not in allowed list');
    const to = IDS[written] ?? written;
    const paid = Math.max(paidUntil.get(to) ?? 0, now());
    if (pairRate && paid - now() > (PAIR.burst - 1) * PAIR.everyMs) throw new Refusal(131056, 'Pair rate limit hit');
    paidUntil.set(to, paid + PAIR.everyMs);

    const id = newMessageId();
    const failure = call.failLater ?? (Date.now() - (wroteAt.get(to) ?? 0) > WINDOW_MS ? 131047 : undefined);
    const raw = content.body?.text ?? content.body ?? '';
    const options = content.action?.buttons?.map(({ reply }) => reply) ?? content.action?.sections[0].rows ?? [];
    const attached = file && { kind: content.voice ? 'voice' : type, name: content.filename, ...file };
    if (failure === undefined)
      shown.push({ id, to, t: now(), raw, text: file ? `${file.bytes}` : onScreen(raw), options, file: attached });
    status(id, to, failure);
    return { messaging_product: 'whatsapp', contacts: [{ input: written, wa_id: to }], messages: [{ id }] };
  }

  function store(file: { bytes: Buffer; mime: string; sentAs?: string; url?: string }) {
    const id = `${900_000 + media.size}`;
    media.set(id, file);
    return id;
  }

  async function perform(call: Call, request: IncomingMessage, body: Buffer): Promise<object> {
    const { pathname, searchParams: query } = new URL(request.url ?? '', apiRoot);
    const [, node = '', edge] = /^\/v\d+\.0\/(\d+)(?:\/(\w+))?$/.exec(pathname) ?? [];
    const parsed = new Response(body, { headers: { 'content-type': request.headers['content-type'] ?? '' } });
    if (edge && body.length)
      call.body = edge === 'media' ? Object.fromEntries(await parsed.formData()) : await parsed.json();
    if (request.headers.authorization !== `Bearer ${account.token}`) throw new Refusal(190, 'Invalid access token');
    const proof = createHmac('sha256', account.appSecret).update(account.token).digest('hex');
    if ((query.get('appsecret_proof') ?? proof) !== proof) throw new Refusal(100, 'Invalid appsecret_proof');
    for (const fault of faults) await fault(call);

    const file = media.get(query.get('mid') ?? node);
    if (pathname === '/attachments' && !request.headers['user-agent'])
      throw new Refusal(1, 'Sorry, something went wrong');
    if (file && pathname === '/attachments') return file.bytes;
    if (file) return { id: node, mime_type: file.mime, url: file.url ?? `${apiRoot}/attachments?mid=${node}` };
    if (node === ACCOUNT_ID && edge === 'subscribed_apps') return subscriptions(request.method);
    if (node !== account.phoneNumberId) throw new Refusal(100, `Object with ID '${node}' does not exist`);
    if (!edge) return describeNumber(query.get('fields'));
    if (request.method !== 'POST' || !call.body) throw new Refusal(100, 'Unsupported get request');
    if (edge === 'media') {
      const { messaging_product: product, type: mime, file: blob } = call.body;
      if (product !== 'whatsapp' || !(blob instanceof Blob) || blob.type !== mime) throw new Refusal(100);
      return {
        id: store({ bytes: Buffer.from(await blob.arrayBuffer()), mime, sentAs: checkUpload(mime, blob.size) }),
      };
    }
    if (!call.body.status) return send(call);
    if (!received.has(checked(Typing, call.body).message_id)) throw new Refusal(100, 'No such message');
    return { success: true };
  }

  const server = createServer({ keepAliveTimeout: 60_000 }, async (request, response) => {
    const body = await buffer(request).catch(() => undefined);
    if (latency) await sleep(latency / 2);
    if (!body) return response.destroy();
    const call: Call = { t: now(), path: request.url ?? '' };
    calls.push(call);
    const answer = await perform(call, request, body).catch(({ code = 100, message, status = 400 }) => {
      call.error = message;
      response.statusCode = status;
      return { error: { message, code, type: 'OAuthException' } };
    });
    if (latency || call.holdMs) await sleep(latency / 2 + (call.holdMs ?? 0));
    if (call.loseAnswer) return response.destroy();
    response.end(Buffer.isBuffer(answer) ? answer : JSON.stringify(answer));
  });
  const { url: apiRoot, close } = await listen(server);

  /** Any message, of which `fields` has the type and content. Resolves to its id once Caraka has answered 200. */
  async function write(fields: object, from = OWNER) {
    const message = { from, id: newMessageId(), timestamp: seconds(), ...fields };
    const contacts = [{ profile: { name: 'Dev' }, wa_id: message.from, user_id: `ID.${from}0` }];
    received.add(message.id);
    wroteAt.set(from, Date.now());
    lastWebhook = webhooks.wrap({ contacts, messages: [message] });
    await deliver(lastWebhook);
    return message.id;
  }

  return {
    ...account,
    apiRoot,
    port,
    webhooks,
    /** Whether the app is subscribed, and whether its token has `whatsapp_business_management`. */
    app,
    /** Every request, refused or not. */
    calls,
    shown,
    view: (to = OWNER) => shown.filter((message) => message.to === to),
    store,
    write,
    say: (body: string, from = OWNER, fields = {}) => write({ type: 'text', text: { body }, ...fields }, from),
    attach: (type: string, bytes: Buffer, mime: string, fields = {}) =>
      write({ type, [type]: { id: store({ bytes, mime }), mime_type: mime, ...fields } }),
    tap(card: Shown, option: Shown['options'][number], from = OWNER) {
      const type = 'description' in option || card.options.length > 3 ? 'list_reply' : 'button_reply';
      return write(
        { type: 'interactive', context: { from: BOT, id: card.id }, interactive: { type, [type]: option } },
        from,
      );
    },
    /** The last message again, byte for byte. Resolves to the status. */
    redeliver: () => webhooks.post(lastWebhook),
    /** As if that person had just written. */
    openWindow: (person: string) => void wroteAt.set(person, Date.now()),
    /** As if 24 hours had passed since that person wrote. */
    shutWindow: (person = OWNER) => void wroteAt.delete(person),
    /** Sees each call before it takes effect, and may wait or throw a Refusal. Returns how to stop. */
    intercept(fault: (call: Call) => unknown) {
      faults.add(fault);
      return () => void faults.delete(fault);
    },
    close() {
      webhooks.close();
      return close();
    },
  };
}
