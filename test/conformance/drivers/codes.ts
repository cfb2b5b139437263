/** Each line of a card that says how to answer it, as `[what to type, label]`. */
export const repliesIn = (text: string) =>
  [...text.matchAll(/^(\w+ \w{4}) → (.+)$/gm)].map(([, reply = '', label = '']) => [reply, label] as const);
