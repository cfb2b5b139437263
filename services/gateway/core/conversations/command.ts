// What a chat command is. Features list theirs, and the intake feature runs them.

import type { Language } from '../../../../shared/base/catalogue.ts';
import type { Gateway } from '../../kernel/context.ts';
import type { Incoming } from './incoming.ts';
import type { Session } from './store.ts';

/** Returns the reply, or nothing if it has sent one itself or one will follow. */
export type CommandHandler = (gw: Gateway, message: Incoming, argument: string) => string | undefined;

export interface Command {
  name: string;
  /** The name that Indonesian menus show. Both names work in either language. */
  indonesian?: string;
  aliases?: string[];
  /** As help shows it: in angle brackets if it must be given. A command without one refuses any. */
  argument?: string;
  about: Record<Language, string>;
  operatorOnly?: boolean;
  /** It only makes things safer, so neither the rate limit nor stray words after it hold it back. */
  neverWaits?: boolean;
  /** Like a task, it is confirmed first if it arrives late. */
  startsWork?: boolean;
  /** It may open a session, so it keeps a thread that the chat app has made for it. */
  opensSession?: boolean;
  run: CommandHandler;
}

declare module '../../kernel/context.ts' {
  interface Module {
    commands?: Command[];
    /** What `/status` should also say in this chat, if anything. */
    describeStatus?(gw: Gateway, message: Incoming): string;
    /** Stands in for `/close` on a session that must end another way. Undefined leaves it to `/close`. */
    closeInstead?(gw: Gateway, session: Session): CommandHandler | undefined;
  }
}
