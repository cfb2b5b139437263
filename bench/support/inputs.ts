// Every input comes from one seed, which BENCH_SEED replaces.
export const SEED = Number(process.env.BENCH_SEED ?? 1);

/** Numbers from 0 to 1. */
export function seeded(seed = SEED) {
  let state = seed;
  return () => {
    state = (state * 48_271) % 0x7fffffff;
    return state / 0x7fffffff;
  };
}

const WORDS = `the a of to and in is when before after cart total order invoice refund login form search index cache
  request handler returns fails test migration column retry timeout currency rounding naïve 注文 pesanan`.split(/\s+/);

const random = seeded();
const upTo = (most: number) => 1 + Math.floor(random() * most);
const word = () => WORDS[upTo(WORDS.length) - 1];
const several = (most: number, one: () => string) => Array.from({ length: upTo(most) }, one).join('\n');

export const words = (count: number) => Array.from({ length: count }, word).join(' ');

const BLOCKS = [
  () => `${words(upTo(40))} **${word()}** ${words(upTo(20))} \`src/${word()}.ts:${upTo(400)}\`.`,
  () => `${words(upTo(80))}.`,
  () => `## ${words(upTo(5))}`,
  () => several(6, () => `- ${words(upTo(12))}`),
  () => `\`\`\`ts\n${several(12, () => `const ${word()} = await ${word()}(${upTo(999)}) && a < b;`)}\n\`\`\``,
  () => `| File | Lines |\n|---|---|\n${several(5, () => `| ${word()}.ts | ${upTo(999)} |`)}`,
];

/** Markdown as an agent writes it, of at least that many characters. */
export function prose(length: number) {
  let text = '';
  while (text.length < length) text += `${BLOCKS[upTo(BLOCKS.length) - 1]?.()}\n\n`;
  return text;
}

let marks = 0;
/** A word that no other message has. */
export const mark = () => `mark${++marks}x`;
