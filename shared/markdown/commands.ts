// Finds Caraka's chat commands, such as `/stop`, in its own words. `literal` and `code` put a marker after any other
// text that looks like one, so that a task's title or a path is never taken for a command.
import { FORCE_ESCAPES_MARKER } from './escapes.ts';

/** A slash and a word, which is not the start of a path or a file's name. */
const COMMAND = /(?<![^\s`(*])\/([a-z]+)(?![\w/-]|\.\w)/g;

export const looksLikeCommand = (markdown: string) => markdown.search(COMMAND) >= 0;

/** Gives the named commands another prefix. All that comes before the line's last marker stays as it is. */
export function lineWithCommandPrefix(line: string, prefix: string, names: string[]) {
  const ownWordsStart = line.lastIndexOf(FORCE_ESCAPES_MARKER);
  return line.replace(COMMAND, (command, name: string, index: number) =>
    index > ownWordsStart && names.includes(name) ? prefix + name : command,
  );
}
