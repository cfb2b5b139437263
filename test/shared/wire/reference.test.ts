// `npx vitest run test/shared/wire -u` writes docs/reference/protocol.md anew from the definitions.
import { expect, it } from 'vitest';
import * as z from 'zod/v4';
import { PROTOCOL } from '../../../shared/wire/frames.ts';
import { ORDERS, REQUESTS, SIGNALS } from '../../../shared/wire/messages.ts';

function typeOf(schema) {
  if (schema.enum) return schema.enum.join(' \\| ');
  if (schema.type === 'array') return `[${typeOf(schema.items)}]`;
  if (schema.properties) return `{${fieldsOf(schema)}}`;
  return schema.type ?? 'any';
}

/** Strings are the usual case, so their type is left out. */
function fieldsOf({ properties = {}, required = [] }) {
  const fields = Object.entries(properties).filter(([name]) => name !== 'type');
  return fields
    .map(
      ([name, schema]) =>
        name + (required.includes(name) ? '' : '?') + (typeOf(schema) === 'string' ? '' : `: ${typeOf(schema)}`),
    )
    .join(', ');
}

function fieldsCell(schema) {
  const fields = fieldsOf(z.toJSONSchema(schema, { unrepresentable: 'any' }));
  return fields && `\`${fields}\``;
}

const resultsCell = (results) =>
  results
    .map((result) => [`**${result.shape.type.value}**`, fieldsCell(result)].filter(Boolean).join(' '))
    .filter((cell) => !cell.startsWith('**failed**'))
    .join(', ');

const table = (heads, rows) =>
  [heads, heads.map(() => '---'), ...rows].map((cells) => `| ${cells.join(' | ')} |`).join('\n');
const rowOf = ({ type, roles, about, schema }, ...more) => [
  `\`${type}\``,
  roles.join(', '),
  about,
  fieldsCell(schema),
  ...more,
];

const requests = (kind) =>
  table(
    ['Message', 'From', 'Meaning', 'Parameters', 'Reply'],
    REQUESTS.filter((request) => request.kind === kind).map((request) => rowOf(request, fieldsCell(request.result))),
  );

it('docs/reference/protocol.md lists every message', async () => {
  const page = `# The protocol

Version ${PROTOCOL}. This page is generated from the definitions in \`shared/wire/\`, whose comments explain single fields.
[Architecture](../architecture.md#the-wire) describes the transport. A field with no type is a string, and \`?\` marks an
optional one. A \`chat\` addresses a room, or else a person by their user id, whose conversation the channel finds.

## Facts

A fact is resent until it gets a reply, which comes only after the commit. The gateway stores its id and that reply, so
a resend changes nothing and gets the same reply. Any reply may be \`refused, text?, code?\` instead.

${requests('fact')}

## Queries

A query is sent like a fact, but is harmless to repeat, and is never stored. The \`blob.\` queries have a queue of their
own, so that no other request waits for them. A field named \`blob\` or \`whole\` holds a blob's id: 12 characters of
base64url.

${requests('query')}

## Orders

An order is a row of the outbox, sent until \`settled\` brings its result. Any order may also end in **failed** \`text\`.

${table(
  ['Message', 'To', 'Meaning', 'Parameters', 'Results'],
  ORDERS.map((order) => rowOf(order, resultsCell(order.results))),
)}

## Signals

A signal is neither stored nor answered.

${table(
  ['Message', 'Peer', 'Meaning', 'Parameters', 'Way'],
  SIGNALS.map((signal) => rowOf(signal, signal.way === 'up' ? 'to the gateway' : 'to the peer')),
)}
`;
  await expect(page).toMatchFileSnapshot('../../../docs/reference/protocol.md');
});

it('gives each message a name of its own', () => {
  const names = [...REQUESTS, ...ORDERS, ...SIGNALS].map(({ type }) => type);
  expect(new Set(names).size).toBe(names.length);
});
