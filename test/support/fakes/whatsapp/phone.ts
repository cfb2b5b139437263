// What both fakes share: the people, and how a phone shows a message.

export const OWNER = '628111000001';
export const STRANGER = '628111000002';
/** The number that Caraka writes from. */
export const BOT = '628111000009';

export const BRAZIL = { written: '5531987650001', id: '553187650001' };
export const MEXICO = { written: '525512340001', id: '5215512340001' };
/** WhatsApp's id for each number that is written otherwise. */
export const IDS = Object.fromEntries([BRAZIL, MEXICO].map(({ written, id }) => [written, id]));

export interface Shown {
  id: string;
  to: string;
  /** On the clock of `now()`. */
  t: number;
  /** As it was sent, markup and all. */
  raw: string;
  /** As the phone shows it. For a file, its content. */
  text: string;
  options: { id: string; title: string; description?: string }[];
  file?: { kind: string; name?: string; mime?: string; bytes: Buffer };
  deleted?: boolean;
}

const CODE = /```([\s\S]+?)```|`([^`\n]+)`/g;
const STYLE = /(?<![\p{L}\p{N}])([*_~])(?=\S)([^\n]*?\S)\1(?![\p{L}\p{N}])/gu;

/** Takes away what WhatsApp takes for markup. */
export function onScreen(raw: string) {
  const code: string[] = [];
  const unstyled = (text: string): string => text.replace(STYLE, (_, _mark, inner) => unstyled(inner));
  return unstyled(raw.replace(CODE, (_, block, inline) => `\ue000${code.push(block ?? inline) - 1}\ue001`))
    .replace(/\ue000(\d+)\ue001/g, (_, index) => code[index] ?? '')
    .replaceAll('\u200b', '');
}

export const transcriptOf = (shown: Shown[]) =>
  shown
    .slice(-15)
    .map(({ to, raw, file, options, deleted }) => {
      const labels = options.map(({ title }) => ` [${title}]`).join('');
      return `${deleted ? 'deleted ' : ''}${to}: ${JSON.stringify(file?.name ?? raw.slice(0, 300))}${labels}`;
    })
    .join('\n');
