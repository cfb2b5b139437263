// Reads the text that a message holds outside its `content`: in embeds and in components.
import { type APIEmbed, type APIMessage, ComponentType, EmbedType } from '@discordjs/core/http-only';
import { lines } from '../../shared/markdown/write.ts';

type Component = { type: ComponentType; content?: string; components?: Component[] };

/**
 * Whether Discord generated this embed as the preview of a link. The type alone cannot tell, because some previews have
 * the type `rich`, which bots also use for their own embeds.
 */
export const isLinkPreview = ({ type = EmbedType.Rich, url }: APIEmbed, { content }: Pick<APIMessage, 'content'>) =>
  type !== EmbedType.Rich || (url !== undefined && /https?:\/\//i.test(content));

export function embedText(embed: APIEmbed, message: Pick<APIMessage, 'content'>) {
  const { author, title, url, description, fields = [], footer } = embed;
  const fieldLines = fields.map(({ name, value }) => `${name}: ${value}`);
  const text = lines(author?.name, title, title && url, description, ...fieldLines, footer?.text);
  return text && lines(isLinkPreview(embed, message) ? '[Link preview]' : '[Embed]', text);
}

export const componentText = (components: Component[] = []): string =>
  lines(
    ...components.map((component) =>
      component.type === ComponentType.TextDisplay ? component.content : componentText(component.components),
    ),
  );
