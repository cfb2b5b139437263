// Slack's own markup, in which angle brackets hold mentions and links, and three characters are escaped.

const TAG = /<([^<>|]+)(?:\|([^<>]*))?>/g;

export const escapeMarkup = (text: string) =>
  text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;');

const unescapeMarkup = (markup: string) =>
  markup.replaceAll('&lt;', '<').replaceAll('&gt;', '>').replaceAll('&amp;', '&');

export const mentionedIdsIn = (markup: string) =>
  [...markup.matchAll(TAG)].flatMap(([, target = '']) => (target.startsWith('@') ? target.slice(1) : []));

export function withoutMention(markup: string, userId: string) {
  const mention = `<@${userId}(?:\\|[^<>]*)?>`;
  return markup.replace(new RegExp(`^\\s*${mention}[,:]?\\s*| ?${mention}`, 'g'), '');
}

/** Gives the text as it was typed. Slack's apps make a link of anything that looks like a domain, even README.md. */
export function readMarkup(markup: string, nameOf: (userId: string) => string | undefined) {
  function readTag(_: string, target: string, label?: string) {
    const id = target.slice(1);
    if (target.startsWith('@')) return `@${escapeMarkup(nameOf(id) ?? '') || label || id}`;
    if (target.startsWith('#')) return `#${label || id}`;
    if (target.startsWith('!')) return label ?? `@${id}`;
    const wasTypedAsLabel = label === target || label === target.replace(/^(https?:\/\/|mailto:|tel:)/, '');
    if (!label) return target;
    return wasTypedAsLabel ? label : `${label} (${target})`;
  }
  return unescapeMarkup(markup.replace(TAG, readTag)).trim();
}
