// Finds Caraka's chat commands, such as `/stop`, in its own words. A task's title or a path that looks like one is never
// found, because `literal` escapes its slash, and `code` puts it between double backticks.

/** A slash and a word, which is not the start of a path or a file's name. */
const COMMAND = String.raw`/[a-z]+(?![\w/-]|\.\w)`;
const LEADING_COMMAND = new RegExp(`^${COMMAND}`);
/** A command in running text. */
const BARE_COMMAND = new RegExp(String.raw`(?<![^\s(*])${COMMAND}`, 'g');
const ESCAPE_OR_CODE_OR_COMMAND = new RegExp(String.raw`\\.|(\x60+).*?(?<!\x60)\1(?!\x60)|${BARE_COMMAND.source}`, 'g');

export const startsWithCommand = (text: string) => LEADING_COMMAND.test(text);
export const escapeCommands = (markdown: string) => markdown.replace(BARE_COMMAND, '\\$&');

/** Gives the named commands in a line of markdown another prefix. */
export const lineWithCommandPrefix = (line: string, prefix: string, names: string[]) =>
  line.replace(ESCAPE_OR_CODE_OR_COMMAND, (match) => {
    const name = LEADING_COMMAND.exec(match.replace(/^`/, ''))?.[0].slice(1);
    return name && names.includes(name) ? match.replace('/', prefix) : match;
  });
