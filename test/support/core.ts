// The part of a running bridge that is the same for every channel: a home, workspaces, the scripted agent, services.
import { join } from 'node:path';
import Database from 'better-sqlite3';
import { type AgentOptions, createAgent } from './fakes/agent.ts';
import { makeHome, type TestHome } from './home.ts';
import { createServices } from './services.ts';
import { until } from './until.ts';

type Section = Record<string, unknown>;

export interface CoreOptions {
  /** Slugs, or config entries with the `files` to commit. One workspace, `shop`, unless given. */
  workspaces?: (string | { slug: string; files?: Record<string, string>; [setting: string]: unknown })[];
  /** Laid over the defaults, section by section. */
  config?: Section;
  env?: NodeJS.ProcessEnv;
  agent?: AgentOptions;
  /** Runs once the home is written, before any service starts. */
  prepare?: (home: TestHome) => unknown;
}

/** What a channel adds. */
export interface Channel {
  services?: string[];
  config?: Section;
  env?: NodeJS.ProcessEnv;
  /** The chat so far, printed when a wait fails. */
  transcript?: () => string;
  /** Ends the channel's fake. */
  close?: () => unknown;
}

export interface AuditRow {
  id: number;
  at: number;
  event: string;
  actor: string | null;
  /** JSON. */
  detail: string;
}

/** Finds a row while a task is left or an order is unsettled. */
export const OWED = `SELECT 1 FROM runs WHERE endedAt IS NULL UNION ALL SELECT 1 FROM pendingMessages
  UNION ALL SELECT 1 FROM outbox WHERE message IS NULL`;

const isSection = (value: unknown): value is Section => value?.constructor === Object;

function overlay(base: Section, over: Section = {}) {
  const merged = { ...base };
  for (const [key, value] of Object.entries(over)) {
    const under = base[key];
    merged[key] = isSection(under) && isSection(value) ? overlay(under, value) : value;
  }
  return merged;
}

export async function startCore(options: CoreOptions = {}, channel: Channel = {}) {
  const home = makeHome();
  const env = { ...home.env, ...channel.env, ...options.env };
  const services = createServices(home, env);
  const usesTiten = options.config?.memory?.provider === 'titen';
  const names = ['agent-runner', ...(channel.services ?? []), ...(usesTiten ? ['titen'] : []), 'gateway'];
  const explanations = [channel.transcript, services.logs];
  const patience = { explain: () => explanations.map((explain) => explain?.()).join('\n') };
  const agent = createAgent(join(home.base, 'agent'), options.agent, patience);
  const workspaces = (options.workspaces ?? ['shop']).map((given) => {
    const { files, ...entry } = typeof given === 'string' ? { slug: given, files: undefined } : given;
    return { agent: 'scripted', path: home.makeWorkspace(entry.slug, files), ...entry };
  });
  const defaults = { workspaces, memory: { provider: 'none' }, limits: { messagesPerMinute: 600 }, ...channel.config };
  let config = defaults as Section;
  let database: Database.Database | undefined;

  /** Lays more over the config file. The gateway and the runner follow it shortly. A channel needs a restart. */
  function configure(changes?: Section) {
    config = overlay(config, changes);
    home.writeConfig(config);
  }

  function db() {
    database ??= new Database(home.database, { readonly: true, fileMustExist: true });
    return database;
  }

  /** Changes the database behind the gateway's back, which sees all of it or none. */
  function alter(statements: string) {
    const writer = new Database(home.database, { fileMustExist: true });
    try {
      writer.exec(`BEGIN IMMEDIATE; ${statements}; COMMIT`);
    } finally {
      writer.close();
    }
  }

  async function close() {
    database?.close();
    await services.close();
    await channel.close?.();
    home.remove();
  }

  const startAll = () => Promise.all(names.map((name) => services.start(name)));
  try {
    configure(options.config);
    home.writePreset(agent.preset);
    await options.prepare?.(home);
    await startAll();
  } catch (error) {
    await close();
    throw error;
  }

  return {
    ...services,
    home,
    /** The services' whole environment, which also suits the `caraka` command. */
    env,
    agent,
    workspaces,
    configure,
    db,
    alter,
    audit: (event?: string) =>
      db()
        .prepare<[], AuditRow>('SELECT id, at, event, actor, detail FROM audit ORDER BY id')
        .all()
        .filter((row) => !event || row.event === event),
    /** `until`, with the chat and the logs printed when it fails. */
    until: ((what, probe, own) => until(what, probe, { ...patience, ...own })) as typeof until,
    /** Adds to what is printed when a wait fails. */
    alsoExplain: (explain: () => string) => explanations.push(explain),
    /** Waits until no task is left and every order is settled. With `renames: false`, a thread's name may be owed. */
    settled({ renames = true } = {}) {
      const owed = db().prepare(renames ? OWED : `${OWED} AND lane NOT LIKE 'name %'`);
      return until('the bridge to have nothing left to do', () => !owed.get(), patience);
    },
    /** A clean stop and start. As in `caraka stop`, the gateway goes last, so that it records what was sent. */
    async restart() {
      for (const name of names) await services.stop(name);
      await startAll();
    },
    close,
  };
}
