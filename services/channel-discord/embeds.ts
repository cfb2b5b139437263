// The words that a message holds outside its `content`: in embeds and in components.
import { type APIEmbed, type APIMessage, ComponentType, EmbedType } from '@discordjs/core/http-only';
import { lines } from '../../shared/markdown/write.ts';

type Component = { type: ComponentType; content?: string; components?: Component[] };

/** Discord adds a preview by itself, in a web page's words. Some sites' previews are `rich`, as a bot's embeds are. */
export const isPreview = ({ type = EmbedType.Rich, url }: APIEmbed, { content }: Pick<APIMessage, 'content'>) =>
  type !== EmbedType.Rich || (url !== undefined && /https?:\/\//i.test(content));

export function embedText(embed: APIEmbed, message: Pick<APIMessage, 'content'>) {
  const { author, title, url, description, fields = [], footer } = embed;
  const details = fields.map(({ name, value }) => `${name}: ${value}`);
  const words = lines(author?.name, title, title && url, description, ...details, footer?.text);
  return words && lines(isPreview(embed, message) ? '[Link preview]' : '[Embed]', words);
}

export const componentText = (components: Component[] = []): string =>
  lines(
    ...components.map((each) =>
      each.type === ComponentType.TextDisplay ? each.content : componentText(each.components),
    ),
  );
