import { html } from 'hono/html';
import { type Condition, readListPage } from '../store/list.ts';
import { describeOwner } from '../store/people.ts';
import { rowNumberField, searchConditions, senderField } from '../store/search.ts';
import { inWorkspaceCondition, workspaceField } from '../store/workspaces.ts';
import { drawListing, drawSearchForm, workspaceFilter } from '../view/listing.ts';
import { labelFor, type Panel } from '../view/page.ts';
import { drawTextWithCode, drawTime } from '../view/parts.ts';

/**
 * SQL for a memory's text, but only for notes. The other kind, an observation, quotes a private prompt and its answer,
 * so it is neither shown nor searched.
 */
const NOTE_TEXT_SQL = `iif(kind = 'note', text, NULL)`;

/** A note has no workspace, since it applies in all of them. */
function appliesIn(slug: string): Condition {
  const [sql, ...values] = inWorkspaceCondition('workspace', slug);
  return [`workspace IS NULL OR ${sql}`, ...values];
}

export const memoryPanel: Panel = (page) => {
  const { texts, query, config } = page;
  const { columns } = texts;
  const memoriesPage = readListPage(
    page,
    {
      table: 'memories',
      keys: ['id'],
      filters: [
        query.kind && ['kind = ?', query.kind],
        query.workspace && appliesIn(query.workspace),
        ...searchConditions(
          query.q,
          NOTE_TEXT_SQL,
          senderField(page.people, 'sender'),
          workspaceField(config.workspaces, 'workspace'),
          rowNumberField,
        ),
      ],
      scanLimit: 5000,
    },
    query.before,
  );
  return {
    panel: 'memory',
    lead: drawTextWithCode(texts.providers[config.memory.provider]),
    controls: drawSearchForm(page, [['kind', texts.any.memory, texts.memoryKinds], workspaceFilter(page)], {
      hasDateFilter: false,
    }),
    body: drawListing(
      page,
      memoriesPage,
      config.memory.provider === 'none' ? texts.empty.memoryOff : texts.empty.memory,
      [
        [
          columns.text,
          ({ kind, text }) =>
            kind === 'note'
              ? html`<bdi class="text">${text}</bdi>`
              : html`<span class="quiet">${drawTextWithCode(texts.observation)}</span>`,
          'main',
        ],
        [columns.kind, (item) => html`<span class="badge">${labelFor(texts.memoryKinds, item.kind)}</span>`],
        [columns.workspace, (item) => item.workspace ?? texts.inEveryWorkspace],
        [columns.from, (item) => describeOwner(page.people, item.channel, item.sender)],
        [columns.when, (item) => drawTime(page, item.createdAt)],
        [columns.row, (item) => item.id, 'figure'],
      ],
    ),
  };
};
