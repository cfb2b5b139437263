import { html } from 'hono/html';
import { actorOf } from '../../../shared/schema/actor.ts';
import { list, searchConditions } from '../store/list.ts';
import { controls, listing, workspaceSelect } from '../view/listing.ts';
import { labelFor, type Panel } from '../view/page.ts';
import { prose, time } from '../view/parts.ts';

/** An observation quotes a prompt and its answer, so it is neither shown nor searched. */
const NOTE_TEXT = `iif(kind = 'note', text, NULL)`;

export const memory: Panel = (page) => {
  const { texts, query, config } = page;
  const { columns } = texts;
  const found = list(
    page,
    {
      table: 'memories',
      keys: ['id'],
      filters: [
        query.kind && ['kind = ?', query.kind],
        query.workspace && ['workspace = ?', query.workspace],
        ...searchConditions(query.q, NOTE_TEXT, 'sender'),
      ],
      scanLimit: 5000,
    },
    query.before,
  );
  return {
    panel: 'memory',
    lead: prose(texts.providers[config.memory.provider]),
    controls: controls(page, [['kind', texts.any.memory, texts.memoryKinds], workspaceSelect(page)], {
      hasDateFilter: false,
    }),
    body: listing(page, found, config.memory.provider === 'none' ? texts.empty.memoryOff : texts.empty.memory, [
      [
        columns.text,
        ({ kind, text }) =>
          kind === 'note'
            ? html`<bdi class="text">${text}</bdi>`
            : html`<span class="quiet">${prose(texts.observation)}</span>`,
        'main',
      ],
      [columns.kind, (item) => html`<span class="badge">${labelFor(texts.memoryKinds, item.kind)}</span>`],
      [columns.workspace, (item) => item.workspace],
      [columns.from, (item) => actorOf(item.channel, item.sender)],
      [columns.when, (item) => time(page, item.createdAt)],
      [columns.row, (item) => item.id, 'figure'],
    ]),
  };
};
