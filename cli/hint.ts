import { ownCommand } from './init/own-command.ts';

/** Turns each quoted `caraka …` into what this user can type. */
export const typeable = (text: string) =>
  text.replace(/([`"])caraka ([^`"\n]+)\1/g, (_, quote, words) => quote + ownCommand(words) + quote);
