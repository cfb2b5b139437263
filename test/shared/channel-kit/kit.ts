// The kit around a channel that only records, for rules that are about time or about one exact failure.
import { ChannelError } from '../../../shared/channel-kit/failure.ts';
import { createOrderHandler } from '../../../shared/channel-kit/orders.ts';
import { createPreviews } from '../../../shared/channel-kit/previews.ts';
import { createRetrier } from '../../../shared/channel-kit/retrier.ts';
import { channelTexts } from '../../../shared/channel-kit/texts.ts';
import { render } from '../../../shared/markdown/render.ts';
import { createBlobs } from '../../../shared/wire/transfer.ts';
import { answerAboutBlob } from '../../support/blobs.ts';

export const DM = { chat: { id: '1', room: false } };
export const ROOM = { chat: { id: '2', room: true } };

export const failure = (kind, fields = {}) => new ChannelError({ kind, ...fields });

/** Formatted messages hold 1,000 characters, plain ones 400, and those with buttons 300. */
export function makeKit(home, overrides = {}) {
  const startedAt = Date.now();
  const bench = { attempts: [], sent: [], facts: [], fault: (_call) => {} };

  async function record(method, { blocks, ...rest }) {
    const call = { method, at: Date.now() - startedAt, text: blocks && render(blocks), ...rest };
    bench.attempts.push(call);
    await bench.fault(call);
    return `m${bench.sent.push(call)}`;
  }

  const channel = {
    fits: ({ blocks, plain, buttons }) => render(blocks).length <= (buttons ? 300 : plain ? 400 : 1000),
    post: (part) => record('post', part),
    upload: (file, envelope) => record('upload', { ...envelope, name: file.name, text: file.bytes.toString() }),
    edit: (message, part) => record('edit', { ...part, message }),
    threads: { rename: (to, name) => record('rename', { to, name }) },
    typing: { refreshMs: 4000, show: (to) => record('typing', { to }) },
    preview: { pace: () => ({ everyMs: 1000 }) },
    ...overrides,
  };
  const log = { info() {}, warn() {}, error() {} };
  const say = async (fact) => ({ count: bench.facts.push(fact) });
  const kit = {
    channel,
    retrier: createRetrier(channel, log),
    say,
    messageIdByPartId: new Map(),
    blobs: createBlobs(async (request) => answerAboutBlob(home, request)),
    log,
    texts: channelTexts.en,
  };
  const order = createOrderHandler(kit).carryOut;
  return Object.assign(bench, {
    order,
    previews: createPreviews(kit),
    send: (text, fields = {}, id = 'o1') => order({ type: 'send', to: DM, kind: 'answer', text, ...fields }, id),
  });
}
