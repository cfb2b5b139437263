import { html } from 'hono/html';
import { actorOf } from '../../../shared/schema/actor.ts';
import { list, matching } from '../store/list.ts';
import { controls, listing, workspaceSelect } from '../view/listing.ts';
import { type Panel, wordFor } from '../view/page.ts';
import { prose, time } from '../view/parts.ts';

interface Memory extends Record<'kind' | 'channel' | 'sender', string> {
  text: string | null;
  id: number;
  workspace: string | null;
  createdAt: number;
}

/** An observation quotes a prompt and its answer, so it is neither shown nor searched. */
const TEXT = `iif(kind = 'note', text, NULL)`;

export const memory: Panel = (page) => {
  const { texts, query, config } = page;
  const { columns } = texts;
  const found = list<Memory>(
    page,
    {
      table: 'memories',
      keys: ['id'],
      columns: `id, kind, channel, sender, workspace, createdAt, ${TEXT} AS text`,
      filters: [
        query.kind && ['kind = ?', query.kind],
        query.workspace && ['workspace = ?', query.workspace],
        ...matching(query.q, TEXT, 'sender'),
      ],
      reach: 5000,
    },
    query.before,
  );
  return {
    panel: 'memory',
    lead: prose(texts.providers[config.memory.provider]),
    controls: controls(page, [['kind', texts.any.memory, texts.memoryKinds], workspaceSelect(page)], { dated: false }),
    body: listing(page, found, config.memory.provider === 'none' ? texts.empty.memoryOff : texts.empty.memory, [
      [
        columns.text,
        ({ text }) =>
          text === null
            ? html`<span class="quiet">${prose(texts.observation)}</span>`
            : html`<bdi class="text">${text}</bdi>`,
        'main',
      ],
      [columns.kind, (item) => html`<span class="badge">${wordFor(texts.memoryKinds, item.kind)}</span>`],
      [columns.workspace, (item) => item.workspace],
      [columns.from, (item) => actorOf(item.channel, item.sender)],
      [columns.when, (item) => time(page, item.createdAt)],
      [columns.row, (item) => item.id, 'figure'],
    ]),
  };
};
