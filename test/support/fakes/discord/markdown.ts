// Reads content by the rules of Discord's client: what it shows, and what it would treat as markup.

export interface Reading {
  text: string;
  links: string[];
  /** Mentions, spoilers, masked links, emoji codes and unwrapped addresses. */
  live: string[];
}

const STYLES = [
  /\*\*((?:\\[\s\S]|[^\\])+?)\*\*(?!\*)/y,
  /\*(?=\S)((?:\*\*|\\[\s\S]|\s+(?:\\[\s\S]|[^\s*\\]|\*\*)|[^\s*\\])+?)\*(?!\*)/y,
  /__((?:\\[\s\S]|[^\\])+?)__(?!_)/y,
  /\b_((?:__|\\[\s\S]|[^\\_])+?)_\b/y,
  /~~((?:\\[\s\S]|[^\\])+?)~~(?!_)/y,
];
const LIVE =
  /<(?:@[!&]?|#|t:|a?:\w+:)\d+[^>]*>|@everyone|@here|\|\|[\s\S]+?\|\||\[[^\]]*\]\([^)]+\)|https?:\/\/\S+|:[a-z_]+:/y;

export function read(content: string, reading: Reading = { text: '', links: [], live: [] }, nested = false) {
  let at = 0;
  function take(pattern: RegExp, then: (match: RegExpExecArray) => unknown) {
    pattern.lastIndex = at;
    const match = pattern.exec(content);
    if (!match) return false;
    at = pattern.lastIndex;
    then(match);
    return true;
  }
  function show(text = '') {
    reading.text += text.replaceAll('\u200b', '');
  }
  const noting = (list: string[]) => (match: RegExpExecArray) => {
    list.push(match[1] ?? match[0]);
    show(list.at(-1));
  };
  while (at < content.length)
    void (
      take(/\\([^0-9A-Za-z\s])/y, ([, mark]) => show(mark)) ||
      take(/```(?:[\w+#.-]*\n)?([\s\S]*?)\n?```/y, ([, code]) => show(code)) ||
      take(/(`+)([\s\S]*?[^`])\1(?!`)/y, ([, , code]) => show(code?.replace(/^ (?= *`)|(?<=` *) $/g, ''))) ||
      take(/<(https?:\/\/[^\s>]+)>/y, noting(reading.links)) ||
      take(/<(\/[\w-]+):\d+>/y, ([, command]) => show(command)) ||
      (!nested && take(/^(?:#{1,3}|-#|>>>|>) /my, () => {})) ||
      take(LIVE, noting(reading.live)) ||
      STYLES.some((style) => take(style, ([, inner = '']) => read(inner, reading, true))) ||
      take(/[\s\S]/y, ([character]) => show(character))
    );
  return reading;
}
