import type { html } from 'hono/html';

/** Safe HTML. Only the `html` template tag creates it, and the tag escapes every string that it is given. */
export type Html = ReturnType<typeof html>;
export type Content = Html | string | number | false | null | undefined | Content[];
