// A scripted ACP v1 agent on stdio: `node agent.mjs FOLDER`. Tests drive it through agent.ts.
// It uses no SDK, so that it starts fast and can break the protocol on request.
import { randomUUID } from 'node:crypto';
import { readdirSync } from 'node:fs';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import { folder, log, now, readFile, rpcError, send, settle, update, waitFor, writeFile } from './agent/io.mjs';
import { play, state } from './agent/steps.mjs';

const {
  startMs,
  supports = ['resume', 'load', 'list', 'close', 'steering', 'image'],
  models = ['small', 'large'],
  modes = ['default', 'plan', 'acceptEdits', 'bypassPermissions'],
  commands,
  forgets,
  reopenError,
  replaysEdit,
} = JSON.parse(readFile('options.json'));

const OPTIONAL = {
  'session/resume': 'resume',
  'session/load': 'load',
  'session/list': 'list',
  'session/close': 'close',
  '_session/steering': 'steering',
};
const sessions = new Map();
const can = (feature) => supports.includes(feature);
const textOf = (blocks) => blocks.flatMap((block) => block.text ?? []).join('\n');
const notFound = (id) => rpcError(-32002, `Resource not found: ${id}`);
const save = ({ id, cwd, history }) =>
  writeFile(`${id}.session`, JSON.stringify({ id, cwd, history, updatedAt: new Date() }));

function held(id) {
  if (!sessions.has(id)) throw notFound(id);
  return sessions.get(id);
}

function settingsOf(session) {
  const select = (id, values) => {
    const options = values.map((value) => ({ value, name: value }));
    return values.length ? [{ id, name: id, category: id, type: 'select', currentValue: session[id], options }] : [];
  };
  return {
    modes: modes.length ? { currentModeId: session.mode, availableModes: modes.map((id) => ({ id, name: id })) } : null,
    configOptions: [...select('model', models), ...select('mode', modes)],
  };
}

async function open({ id, cwd, history }) {
  const session = { id, cwd, history, mode: modes[0], model: models[0], queue: Promise.resolve() };
  sessions.set(id, session);
  save(session);
  if (commands)
    setImmediate(() => update(id, { sessionUpdate: 'available_commands_update', availableCommands: commands }));
  return session;
}

function reopen(event, params) {
  const { sessionId, cwd } = params;
  log(event, { sessionId, cwd, params });
  if (reopenError) throw rpcError(-32603, reopenError);
  if (sessions.has(sessionId)) return sessions.get(sessionId);
  const saved = readFile(`${sessionId}.session`);
  if (forgets || !saved) throw notFound(sessionId);
  return open({ ...JSON.parse(saved), cwd });
}

function choose(sessionId, setting, value) {
  const session = held(sessionId);
  if (!{ mode: modes, model: models }[setting]?.includes(value)) throw rpcError(-32602, `Invalid ${setting}: ${value}`);
  session[setting] = value;
  log(setting, { sessionId, value });
  return settingsOf(session);
}

async function runTurn(turn, text) {
  const { session, script } = turn;
  session.turn = turn;
  try {
    await play(turn, script ? JSON.parse(readFile(`${script}.json`)) : [{ say: 'Noted.' }]);
  } finally {
    turn.ended = true;
  }
  const stopReason = turn.cancelled ? 'cancelled' : (turn.stopReason ?? 'end_turn');
  session.history.push(['user', text], ['agent', turn.said ?? '']);
  save(session);
  turn.log('end', { stopReason });
  setImmediate(() => play(turn, turn.after));
  return { stopReason };
}

const handlers = {
  initialize(params) {
    log('initialize', { params });
    const offered = ['resume', 'list', 'close'].filter(can).map((feature) => [feature, {}]);
    return {
      protocolVersion: 1,
      agentInfo: { name: 'scripted', version: '1' },
      authMethods: [],
      agentCapabilities: {
        loadSession: can('load'),
        promptCapabilities: { image: can('image') },
        sessionCapabilities: Object.fromEntries(offered),
      },
      _meta: { steering: { supported: can('steering') } },
    };
  },
  async 'session/new'(params) {
    const sessionId = randomUUID();
    log('new', { sessionId, cwd: params.cwd, params });
    return { sessionId, ...settingsOf(await open({ id: sessionId, cwd: params.cwd, history: [] })) };
  },
  'session/resume': async (params) => settingsOf(await reopen('resume', params)),
  async 'session/load'(params) {
    const session = await reopen('load', params);
    for (const [speaker, text] of session.history)
      await update(session.id, { sessionUpdate: `${speaker}_message_chunk`, content: { type: 'text', text } });
    if (replaysEdit) await update(session.id, { sessionUpdate: 'tool_call', toolCallId: 'past', ...replaysEdit });
    return settingsOf(session);
  },
  'session/list': (params) => ({
    sessions: readdirSync(folder)
      .filter((name) => name.endsWith('.session'))
      .map((name) => JSON.parse(readFile(name)))
      .filter(({ id, cwd, history }) => history.length && cwd === (params.cwd ?? cwd) && (!forgets || sessions.has(id)))
      .map(({ id, cwd, history, updatedAt }) => ({ sessionId: id, cwd, title: history[0][1], updatedAt })),
  }),
  'session/close'({ sessionId }) {
    const { turn } = held(sessionId);
    if (turn) turn.cancelled = true;
    sessions.delete(sessionId);
    log('close', { sessionId });
    return {};
  },
  'session/set_mode'({ sessionId, modeId }) {
    choose(sessionId, 'mode', modeId);
    return {};
  },
  'session/set_config_option': ({ sessionId, configId, value }) => ({
    configOptions: choose(sessionId, configId, value).configOptions,
  }),
  'session/prompt'({ sessionId, prompt }, t) {
    const session = held(sessionId);
    if (!can('image') && prompt.some(({ type }) => type === 'image'))
      throw rpcError(-32602, 'Images are not supported');
    const text = textOf(prompt);
    const script = [...text.matchAll(/script:(t\d+)/g)].at(-1)?.[1];
    const turn = { session, script, after: [], log: (event, fields) => log(event, { script, sessionId, ...fields }) };
    turn.log('prompt', { t, text, blocks: prompt, cwd: session.cwd });
    const result = session.queue.then(() => runTurn(turn, text));
    session.queue = result.catch(() => {});
    return result;
  },
  'session/cancel'({ sessionId }, t) {
    const turn = sessions.get(sessionId)?.turn;
    if (turn) turn.cancelled = true;
    log('cancel', { t, sessionId, script: turn?.script });
  },
  '_session/steering'({ sessionId, prompt }, t) {
    const { turn } = held(sessionId);
    if (!turn || turn.ended) return { outcome: 'promptRequired' };
    turn.log('steer', { t, text: textOf(prompt), blocks: prompt });
    return { outcome: 'injected' };
  },
};

async function receive(line) {
  const t = now();
  const { id, method, params, result } = JSON.parse(line);
  if (!method) return settle(id, result);
  const reply = (body) => id !== undefined && send({ id, ...body });
  try {
    if (!handlers[method] || (OPTIONAL[method] && !can(OPTIONAL[method]))) throw rpcError(-32601, 'Method not found');
    reply({ result: await handlers[method](params, t) });
  } catch ({ code, message, data }) {
    reply({ error: { code: Number.isInteger(code) ? code : -32603, message, data } });
  }
}

log('start', { env: process.env, cwd: process.cwd() });
// A dead client must not end a hanging agent through a broken pipe.
process.stdout.on('error', () => {});
if (startMs) await sleep(startMs);
await waitFor(() => !JSON.parse(readFile('options.json') || '{}').held);
// A turn of the event loop for each line, so that a cancel finds the prompt that was read together with it.
createInterface({ input: process.stdin })
  .on('line', (line) => setImmediate(receive, line))
  .on('close', () =>
    setImmediate(() => {
      log('eof');
      if (!state.hanging) process.exit(0);
    }),
  );
