// A peer that speaks the wire by hand, for tests of what the gateway does with frames that no real peer would send.
import { onTestFinished } from 'vitest';
import { Dealer } from 'zeromq';
import { newId } from '../../shared/base/ids.ts';
import { createCodec, packFrame } from '../../shared/wire/codec.ts';
import { findEnrolment } from '../../shared/wire/enrolment.ts';
import { PROTOCOL } from '../../shared/wire/frames.ts';

const capabilities = { buttons: true, edit: true, rooms: false, liveThreadNames: false };

export function connectRaw(home, name, socketOptions = {}) {
  const socket = new Dealer({ linger: 0, ...socketOptions });
  socket.connect(home.socket);
  onTestFinished(() => socket.close());
  /** Every message sent so far, as it went over the socket. */
  const recording = [];
  let codec;

  async function write(parts) {
    recording.push(parts);
    await socket.send(parts);
  }
  const send = (frame) => write(codec.sign(packFrame(frame)));

  async function next(wanted) {
    const frame = codec.open(await socket.receive());
    return wanted(frame) ? frame : next(wanted);
  }

  /** Resolves with the gateway's answer. `keyOf` names the peer whose key then signs. */
  async function knock({ keyOf = name, protocol = PROTOCOL } = {}) {
    await write([JSON.stringify({ type: 'knock', protocol, peer: name, boot: newId(), nonce: newId() })]);
    let parts = await socket.receive();
    while (parts.length > 1) parts = await socket.receive();
    const answer = JSON.parse(parts[0]);
    if (answer.type === 'challenge')
      codec = createCodec(findEnrolment(home, keyOf).secretKey, [answer.knock, answer.nonce], 'up');
    return answer;
  }

  return {
    socket,
    recording,
    send,
    next,
    knock,
    async greet(boot = 'boot') {
      await knock();
      await send({ type: 'hello', boot, capabilities });
      await next(({ type }) => type === 'welcome');
      return this;
    },
    async say(id, request) {
      await send({ type: 'request', id, request });
      return (await next((frame) => frame.type === 'reply' && frame.id === id)).reply;
    },
  };
}
