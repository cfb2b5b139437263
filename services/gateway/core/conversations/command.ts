// Defines a chat command. Features list their commands, and the intake feature runs them.

import type { Language } from '../../../../shared/base/catalogue.ts';
import type { Gateway } from '../../kernel/context.ts';
import type { Incoming } from './incoming.ts';
import type { Session } from './store.ts';

/** Returns the reply, or nothing if the handler has sent one itself or one will follow later. */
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
  operatorOnly?: boolean;
  /** Marks a safety command such as /stop. It skips the rate limit, and runs even if unexpected words follow it. */
  neverWaits?: boolean;
  /** The command starts work, so like a task it needs confirming if it arrives late. */
  startsWork?: boolean;
  /** The command may open a session, so a thread that the chat app made for it is kept. */
  opensSession?: boolean;
  run: CommandHandler;
}

declare module '../../kernel/context.ts' {
  interface Module {
    commands?: Command[];
    /** Returns text for `/status` to add in this chat. It may be empty. */
    describeStatus?(gw: Gateway, message: Incoming): string;
    /** Returns a handler to run instead of `/close` for this session, or undefined to close it as usual. */
    closeInstead?(gw: Gateway, session: Session): CommandHandler | undefined;
  }
}
