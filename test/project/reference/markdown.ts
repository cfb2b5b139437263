export const code = (text: string) => `\`${text}\``;

const row = (cells: string[]) => `| ${cells.map((cell) => cell.replaceAll('|', '\\|')).join(' | ')} |`;

export const table = (heads: string[], rows: string[][]) =>
  [row(heads), `|${'---|'.repeat(heads.length)}`, ...rows.map(row)].join('\n');

export const paragraphs = (...parts: (string | false | undefined)[]) => parts.filter(Boolean).join('\n\n');
