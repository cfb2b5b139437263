// Defines a chat command. Features list their commands, and the intake feature runs them.

import type { Language } from '../../../../shared/base/catalogue.ts';
import { paragraphs } from '../../../../shared/markdown/write.ts';
import type { Gateway } from '../../kernel/context.ts';
import type { Incoming } from './incoming.ts';
import type { Session } from './store.ts';
import { conversationTexts } from './texts.ts';

/** Runs a chat command and returns the text to reply with. Returns undefined if the reply is sent some other way. */
export type CommandHandler = (gw: Gateway, message: Incoming, argument: string) => string | undefined;

export interface Command {
  name: string;
  /** The name that Indonesian menus show. Both names work in either language. */
  indonesian?: string;
  aliases?: string[];
  /**
   * The argument as /help shows it: `<path>` if required, `[name]` if optional. If unset, the command takes no
   * argument.
   */
  argument?: string;
  about: Record<Language, string>;
  /** The right that the command takes. By default, anyone may use it. */
  needs?: 'operate' | 'administer';
  /** Puts the command first in /help and in the platforms' menus. */
  everyday?: boolean;
  /** Marks a safety command such as /stop. It skips the rate limit, and runs even if unexpected words follow it. */
  neverWaits?: boolean;
  /** True if the command starts work. If such a command arrives late, its sender must confirm it, as with a task. */
  startsWork?: boolean;
  /** True if the command may open a session. A thread that the chat app created for the command is then not deleted. */
  opensSession?: boolean;
  /** True if the command can be a file's caption. The file then goes with the task that the command starts. */
  takesFiles?: boolean;
  /**
   * For a name that agents use too: whether the command is Caraka's with this argument. If not, the message goes to the
   * agent. /help lists the command only if it is Caraka's without an argument.
   */
  isOurs?(gw: Gateway, argument: string): boolean;
  run: CommandHandler;
}

declare module '../../kernel/context.ts' {
  interface Module {
    commands?: Command[];
    /** Returns text for `/status` to add about a session, or with no session to the chat's overview. It may be empty. */
    describeStatus?(gw: Gateway, message: Incoming, session?: Session): string;
    /** Returns text that names the work which the session's agent is still doing between turns, if there is any. */
    describeBackgroundWork?(gw: Gateway, session: Session): string | undefined;
    /** Returns a handler to run instead of `/close` for this session, or undefined to close it as usual. */
    closeInstead?(gw: Gateway, session: Session): CommandHandler | undefined;
  }
}

export const describeBackgroundWork = (gw: Gateway, session: Session | undefined) =>
  session && gw.modules.map((module) => module.describeBackgroundWork?.(gw, session)).find(Boolean);

/** The reply to a command that would end the session's background work. Undefined if it has none. */
export function refuseToEndBackgroundWork(gw: Gateway, session: Session) {
  const description = describeBackgroundWork(gw, session);
  return description && paragraphs(conversationTexts[gw.language].wouldEndBackgroundWork, description);
}
