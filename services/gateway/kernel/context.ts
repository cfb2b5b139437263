// Defines `Gateway`, the context that every function takes, and `Module`, the value that each layer and feature
// exports.

import type { Language } from '../../../shared/base/catalogue.ts';
import type { Home } from '../../../shared/base/home.ts';
import { accessByChannel } from '../../../shared/config/access.ts';
import { type Roster, rosterOf } from '../../../shared/config/people.ts';
import type { Config } from '../../../shared/config/schema.ts';
import type { Log } from '../../../shared/runtime/log.ts';
import { withMachineWorkspaces } from '../../../shared/schema/machines.ts';
import { createSql } from '../../../shared/schema/sql.ts';
import { createViews } from '../../../shared/schema/views.ts';
import type { Internals, Resources } from './internals.ts';
import { INTERNALS } from './internals.ts';

/**
 * The handlers and hooks that a layer or a feature plugs into the gateway. Each layer declares the members that it
 * calls, in the file that calls them, so that nothing has to import from a higher layer. `git grep
 * "interface Module"` finds them all.
 */
export interface Module {
  /** Called inside the transaction with which the gateway starts. */
  onStart?(gw: Gateway): void;
  /** Called as the process ends, to clear timeouts. */
  onStop?(gw: Gateway): void;
}

export interface Gateway {
  /** The config in effect. Its `workspaces` include those that joined machines have announced. */
  config: Config;
  language: Language;
  home: Home;
  log: Log;
  /** Takes secrets out of a text. */
  scrub(text: string): string;
  /** Maps each channel's name to its access rules, which say who may use it. */
  access: ReturnType<typeof accessByChannel>;
  people: Roster;
  modules: Module[];
  [INTERNALS]: Internals;
}

export function createGateway(resources: Resources, modules: Module[]): Gateway {
  const { config, home, log, scrubber } = resources.service;
  const sql = createSql(resources.database);
  createViews(resources.database);
  return {
    config: withMachineWorkspaces(sql, config),
    language: config.language,
    home,
    log,
    scrub: scrubber.scrub,
    access: accessByChannel(config),
    people: rosterOf(config),
    modules,
    [INTERNALS]: { ...resources, sql, memory: new Map() },
  };
}

/**
 * Declares state that is lost when the process ends. The returned function gives each gateway its own copy, made on
 * first use. A failed transaction does not roll this state back.
 */
export function inMemory<State>(create: () => State) {
  return (gw: Gateway) => {
    const { memory } = gw[INTERNALS];
    if (!memory.has(create)) memory.set(create, create());
    return memory.get(create) as State;
  };
}
