// What each step of a script does. The steps are described in ../agent.ts.
import { execFileSync, spawn } from 'node:child_process';
import { randomInt, randomUUID } from 'node:crypto';
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, isAbsolute } from 'node:path';
import { setImmediate as breathe, setTimeout as sleep } from 'node:timers/promises';
import { now, readFile, request, rpcError, send, update, waitFor, write, writeFile } from './io.mjs';

const PIXEL = 'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg==';
const released = new Map();
export const state = { hanging: false };

const tell = (turn, sessionUpdate, fields) => update(turn.session.id, { sessionUpdate, ...fields });

function say(turn, text) {
  const t = now();
  const sent = tell(turn, 'agent_message_chunk', { content: { type: 'text', text } });
  if (!turn.said) turn.log('chunk', { t });
  turn.said ||= text;
  return sent;
}

async function waitForRelease(turn) {
  const used = released.get(turn.script) ?? 0;
  turn.log('wait');
  await waitFor(() => turn.cancelled || readFile(`${turn.script}.releases`).length > used);
  if (!turn.cancelled) released.set(turn.script, used + 1);
}

/** Paths become absolute, as real agents send them, with any `..` left for the client to deal with. */
function toolCallOf({ session }, call) {
  const absolute = (key, value) =>
    /^(file_)?path$/.test(key) && typeof value === 'string' && !isAbsolute(value) ? `${session.cwd}/${value}` : value;
  return { toolCallId: randomUUID(), title: 'Tool', ...JSON.parse(JSON.stringify(call), absolute) };
}

function askPermission(turn, call, { offer = ['allow_once', 'reject_once'] }, index) {
  const toolCall = { status: 'pending', ...toolCallOf(turn, call) };
  // The ids say nothing, so a client must choose by kind.
  const options = offer.map((kind) => ({ optionId: randomUUID(), name: kind, kind }));
  const t = now();
  tell(turn, 'tool_call', toolCall);
  const { id, reply } = request('session/request_permission', { sessionId: turn.session.id, toolCall, options });
  turn.log('ask', { t, index });
  const outcome = reply.then((result) => {
    const chosen = options.find(({ optionId }) => optionId === result?.outcome?.optionId);
    const found = chosen?.kind ?? (result?.outcome?.outcome === 'cancelled' ? 'cancelled' : 'error');
    turn.log('outcome', { index, outcome: found });
    return found;
  });
  return { id, toolCall, outcome };
}

function applyDiffs({ content = [] }) {
  for (const { path, oldText, newText } of content.filter(({ type }) => type === 'diff')) {
    mkdirSync(dirname(path), { recursive: true });
    const edited = oldText && existsSync(path) ? readFileSync(path, 'utf8').replace(oldText, () => newText) : newText;
    writeFileSync(path, edited);
  }
}

async function askAndRun(turn, call, step, index) {
  const { toolCall, outcome } = askPermission(turn, call, step, index);
  const allowed = (await outcome).startsWith('allow');
  if (allowed && step.write) applyDiffs(toolCall);
  if (allowed && step.execute) execFileSync('sh', ['-c', toolCall.rawInput.command], { cwd: turn.session.cwd });
  const { reports: status = allowed && !step.fails ? 'completed' : 'failed' } = step;
  if (status) await tell(turn, 'tool_call_update', { toolCallId: toolCall.toolCallId, status });
}

function formFields({ text, title = 'Question', options, multiple }, index) {
  const choices = options.map((option) => ({ const: option, title: option }));
  const shape = multiple ? { type: 'array', items: { anyOf: choices } } : { type: 'string', oneOf: choices };
  return [
    [`question_${index}`, { title, description: text, ...shape }],
    [`question_${index}_custom`, { type: 'string', title: 'Other', description: 'Type your own answer (optional).' }],
  ];
}

const steps = {
  say: (turn, step) => say(turn, step.say),
  think: (turn, { think }) => tell(turn, 'agent_thought_chunk', { content: { type: 'text', text: think } }),
  async stream(turn, { stream, everyMs = 10 }) {
    for (const text of stream) {
      if (turn.cancelled) return;
      await say(turn, text);
      await sleep(everyMs);
    }
  },
  raw: (_, { raw, times = 1 }) => write(raw.repeat(times)),
  async bytewise({ session }, { bytewise: text }) {
    const body = { sessionUpdate: 'agent_message_chunk', content: { type: 'text', text } };
    const message = { jsonrpc: '2.0', method: 'session/update', params: { sessionId: session.id, update: body } };
    for (const byte of Buffer.from(`${JSON.stringify(message)}\n`)) {
      await write(Buffer.of(byte));
      if (byte > 127) await sleep(10);
    }
  },
  child(turn, { child }) {
    const options = { detached: child === 'detached', stdio: ['ignore', 'inherit', 'ignore'] };
    const title = `sleep 60.${randomInt(1e9, 1e10)}`;
    spawn('sh', ['-c', `trap "" TERM; exec ${title}`], options);
    turn.log('child', { child: title });
  },
  run: (turn, { run: [program, ...args] }) =>
    turn.log('ran', { text: execFileSync(program, args, { cwd: turn.session.cwd, encoding: 'utf8' }) }),
  stderr: (_, { stderr }) => new Promise((done) => process.stderr.write(stderr, done)),
  update: (turn, step) => update(turn.session.id, step.update),
  tool: (turn, { tool }) => tell(turn, 'tool_call', { status: 'completed', ...toolCallOf(turn, tool) }),
  ask: (turn, step) => Promise.all([step.ask].flat().map((call, index) => askAndRun(turn, call, step, index))),
  async withdraw(turn, step) {
    const { id } = askPermission(turn, step.withdraw, step, 0);
    await waitForRelease(turn);
    if (step.keeps) return;
    await send({ method: '$/cancel_request', params: { requestId: id } });
    turn.log('withdraw');
  },
  async question(turn, { question }) {
    const { reply } = request('elicitation/create', {
      mode: 'form',
      sessionId: turn.session.id,
      toolCallId: randomUUID(),
      message: 'Please answer the following questions.',
      requestedSchema: { type: 'object', properties: Object.fromEntries([question].flat().flatMap(formFields)) },
    });
    turn.log('question');
    turn.log('answer', { answer: await reply });
  },
  plan(turn, { plan }) {
    const content = [{ type: 'content', content: { type: 'text', text: plan } }];
    const call = { kind: 'switch_mode', title: 'Approve Plan', rawInput: { plan }, content };
    return askAndRun(turn, call, { offer: ['allow_once', 'allow_always', 'reject_once'] }, 0);
  },
  todo(turn, { todo }) {
    const entries = Object.entries(todo).map(([content, status]) => ({ content, status, priority: 'medium' }));
    return tell(turn, 'plan', { entries });
  },
  usage: (turn, { usage }) => tell(turn, 'usage_update', usage),
  image(turn, { image }) {
    const picture = image === true ? { data: PIXEL, mimeType: 'image/png' } : image;
    return tell(turn, 'agent_message_chunk', { content: { type: 'image', ...picture } });
  },
  wait: waitForRelease,
  hang(turn) {
    state.hanging = true;
    turn.log('hang');
    return waitFor(() => false);
  },
  crash(turn) {
    turn.log('crash');
    process.exit(1);
  },
  async flood(turn, { flood: { bytes, chunk = 'All work and no play.\n'.repeat(200) } }) {
    for (let sent = 0; sent < bytes && !turn.cancelled; sent += Buffer.byteLength(chunk)) {
      await say(turn, chunk);
      await breathe();
    }
    turn.log('flooded');
  },
  error(_, { error: { code = -32603, message, data } }) {
    throw rpcError(code, message, data);
  },
  stop(turn, { stop }) {
    turn.stopReason = stop;
  },
  after: (turn, { after }) => turn.after.push(...after),
  once(turn, { once }) {
    if (readFile(`${turn.script}.played`)) return;
    writeFile(`${turn.script}.played`, 'yes');
    return play(turn, once);
  },
  remember: (turn, { remember }) => writeFile(`${turn.session.id}.memory`, remember),
  recall: (turn) => say(turn, `Recalled: ${readFile(`${turn.session.id}.memory`) || 'nothing'}`),
};

export async function play(turn, script) {
  for (const step of script) {
    if (turn.cancelled || turn.stopReason) return;
    const verb = Object.keys(step).find((key) => key in steps);
    if (!verb) throw new Error(`The scripted agent has no such step: ${JSON.stringify(step)}`);
    await steps[verb](turn, step);
  }
}
