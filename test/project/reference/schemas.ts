// The pages of the two YAML formats, config.yaml and a preset, from their schemas and the comments in those.
import { readdirSync } from 'node:fs';
import * as z from 'zod/v4';
import { CHANNELS } from '../../../services/channels.ts';
import { Preset } from '../../../shared/presets/presets.ts';
import { allSecrets } from '../../../shared/secrets/secrets.ts';
import { ConfigFile } from '../../support/config.ts';
import { commentsIn } from './comments.ts';
import { code, paragraphs, table } from './markdown.ts';

const sourcesIn = (folder: string) => readdirSync(folder).map((name) => `${folder}/${name}`);

const defaultOf = ({ default: value }) =>
  value === undefined ? undefined : code(typeof value === 'object' ? JSON.stringify(value) : value);

/** A sentence that lists the values which a key takes, or the fields of a section that has only one row. */
function describeShape(key: string, schema) {
  const values = (schema.additionalProperties || schema).enum;
  if (values) return `Values: ${values.map(code).join(', ')}.`;
  const fields = Object.entries(schema.properties ?? {}).map(([name, field]) => {
    const shownKey = code(`${key}.${name}`);
    return defaultOf(field) ? `${shownKey} (default ${defaultOf(field)})` : shownKey;
  });
  return fields.length > 0 && `Fields: ${fields.join(', ')}.`;
}

/** A row for each key. A section whose fields have no comments of their own is one row. */
function rowsOf(schema, comments: Map<string, string>, prefix = ''): string[][] {
  return Object.entries(schema.properties).flatMap(([name, field]) => {
    const key = prefix + name;
    const path = key.replaceAll('[]', '');
    const comment = comments.get(path);
    const shownDefault = schema.required?.includes(name) ? 'required' : (defaultOf(field) ?? '');
    const section = field.items ?? field;
    if (Object.keys(section.properties ?? {}).some((inner) => comments.has(`${path}.${inner}`)))
      return [
        ...(comment ? [[code(key), shownDefault, comment]] : []),
        ...rowsOf(section, comments, field.items ? `${key}[].` : `${key}.`),
      ];
    if (!comment) throw new Error(`Put a doc comment on ${key} in its schema.`);
    return [[code(key), shownDefault, [comment, describeShape(key, field)].filter(Boolean).join(' ')]];
  });
}

/** Puts each row under the last heading whose pattern matches its key. */
function tablesOf(schema, comments: Map<string, string>, headings: Record<string, RegExp>) {
  const headingOf = ([key]) => Object.keys(headings).findLast((heading) => headings[heading].test(key.slice(1)));
  const rows = rowsOf(z.toJSONSchema(schema, { io: 'input' }), comments);
  return Object.keys(headings).flatMap((heading) => [
    `## ${heading}`,
    table(
      ['Key', 'Default', 'Meaning'],
      rows.filter((row) => headingOf(row) === heading),
    ),
  ]);
}

function configComments() {
  const files = sourcesIn('shared/config');
  const comments = commentsIn(files, 'SingleOrMultiWorkspaceSettings', 'buildFileSchema');
  for (const { name, title } of CHANNELS) {
    comments.set(`people.${name}`, `The person's id on ${title}.`);
    for (const [path, comment] of commentsIn([...files, `services/channel-${name}/manifest.ts`], name))
      comments.set(path.replace('settings', name), comment);
  }
  return comments;
}

export const configPage = () =>
  paragraphs(
    '# Config',
    'This page is generated from the schema of `config.yaml`. [Running Caraka](../running.md#change-the-config) says how to\nedit that file. A channel is on when its section is there, and "required" means required once its section is there.',
    ...tablesOf(ConfigFile, configComments(), {
      General: /./,
      Workspaces: /^(workspaces?|agent)\b/,
      People: /^people\b/,
      ...Object.fromEntries(CHANNELS.map(({ name, title }) => [title, new RegExp(`^${name}\\b`)])),
    }),
    '## Secrets',
    table(
      ['File in `secrets/`', 'Variable that overrides it'],
      allSecrets(CHANNELS).map(({ file, variable }) => [code(file), code(variable)]),
    ),
  );

export const presetsPage = () =>
  paragraphs(
    '# Preset fields',
    'This page is generated from the schema of a preset. [Agents](../agents.md#add-an-agent) says how to add one.',
    ...tablesOf(Preset, commentsIn(sourcesIn('shared/presets'), 'Preset'), {
      General: /./,
      'The ACP route': /^acp\b/,
      'The sandbox': /^acp\.sandbox\b/,
      "The user's setup": /^acp\.setup\b/,
      'The CLI route': /^cli\b/,
    }),
  );
