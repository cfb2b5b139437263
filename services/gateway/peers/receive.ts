// Every frame comes in here: checked, handled in one transaction, and only then acknowledged.
import { messageOf } from '../../../shared/errors.ts';
import { FACTS, type Fact, PROTOCOL, type Reply, type Role, roleOf, Up } from '../../../shared/wire/frames.ts';
import type { Of } from '../../../shared/wire/values.ts';
import { attempt } from '../attempt.ts';
import { auditSparingly } from '../audit/audit.ts';
import type { Gateway } from '../gateway.ts';
import { noteProgress } from '../runs/progress.ts';
import { apologise, handleFact } from './facts.ts';
import { welcome } from './hello.ts';

const REFUSED: Reply = { refused: true };

function drop(gw: Gateway, peer: string, why: string) {
  const record = () => {
    auditSparingly(gw, 'frame.dropped', {}, { peer, why });
    return REFUSED;
  };
  return attempt(gw, 'frame', record, () => REFUSED);
}

/** A fact that changed nothing needs no record, so strangers and queries cost no disk. */
function handleOnce(gw: Gateway, peer: string, id: string, fact: Fact): Reply {
  if (gw.db.get`SELECT 1 FROM seen WHERE peer = ${peer} AND fact = ${id}`) return {};
  const changes = () => gw.db.count`SELECT total_changes()`;
  const before = changes();
  const reply = handleFact(gw, peer, fact);
  // The resend of a look at an empty inbox would be lent messages that its call never sees.
  if (changes() > before || fact.type === 'mcp.inbox')
    gw.db.run`INSERT INTO seen VALUES (${peer}, ${id}, ${Date.now()})`;
  return reply;
}

function receiveFact(gw: Gateway, peer: string, role: Role, frame: Of<Up, 'fact'>) {
  const { data: fact, error } = FACTS[role].safeParse(frame.fact);
  const reply = fact
    ? attempt(
        gw,
        fact.type,
        () => handleOnce(gw, peer, frame.id, fact),
        () => apologise(gw, peer, fact),
      )
    : drop(gw, peer, `not a fact of its role (${error.issues[0]?.path.join('.')})`);
  if (reply) void gw.socket.send(peer, { type: 'ack', id: frame.id, reply });
}

function receive(gw: Gateway, peer: string, frame: Up) {
  const role = roleOf(peer);
  if (!role || (role === 'channel' && !gw.access.has(peer))) return drop(gw, peer, 'unknown peer');
  const isService = role === 'channel' || role === 'runner';

  if (frame.type === 'hello') {
    if (frame.protocol !== PROTOCOL) return drop(gw, peer, `protocol ${frame.protocol}`);
    if (!isService) return gw.socket.send(peer, { type: 'welcome', menu: [] });
    const takeIn = () => {
      welcome(gw, peer, frame);
      return true;
    };
    if (attempt(gw, 'hello', takeIn)) return;
    gw.socket.present.delete(peer);
    return setTimeout(() => gw.socket.send(peer, { type: 'unknown' }), 1000);
  }
  if (isService && !gw.socket.present.has(peer)) return gw.socket.send(peer, { type: 'unknown' });
  if (frame.type === 'fact') return receiveFact(gw, peer, role, frame);
  return role === 'runner' ? noteProgress(gw, frame) : drop(gw, peer, 'progress from another role');
}

export async function receiveFrames(gw: Gateway) {
  for await (const { peer, decode } of gw.socket.frames()) {
    let frame: Up;
    try {
      frame = Up.parse(decode());
    } catch (error) {
      drop(gw, peer, messageOf(error).slice(0, 200));
      continue;
    }
    receive(gw, peer, frame);
  }
}
