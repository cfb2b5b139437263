import { Argument } from 'commander';
import * as z from 'zod/v4';
import { CHANNELS } from '../services/channels.ts';
import { print } from '../shared/cli-kit/output.ts';
import type { Verb } from '../shared/cli-kit/verb.ts';
import { configFileSchema } from '../shared/config/forms.ts';
import { Preset } from '../shared/presets/presets.ts';

const SCHEMA_BY_FILE = {
  config: {
    schema: configFileSchema(CHANNELS),
    rules: { anyOf: [{ required: ['workspaces'] }, { required: ['workspace'] }] },
  },
  preset: { schema: Preset, rules: {} },
};

/** Lets text fields hold an unquoted number or boolean, as the loader does, so that editors flag no valid config. */
function allowUnquotedScalars({ jsonSchema: value }: { jsonSchema: z.core.JSONSchema.BaseSchema }) {
  if (value.type !== 'string' || value.enum || value.const || value.format === 'uri') return;
  // Drop zod's non-standard `format`. The `pattern` beside it checks the same thing.
  delete value.format;
  Object.assign(value, { type: value.pattern ? ['string', 'integer'] : ['string', 'number', 'boolean'] });
}

export const defineVerb: Verb = (command) =>
  command
    .addArgument(new Argument('<file>').choices(Object.keys(SCHEMA_BY_FILE)))
    .examples('caraka schema config > ~/.caraka/config.schema.json')
    .action((file: keyof typeof SCHEMA_BY_FILE) => {
      const { schema, rules } = SCHEMA_BY_FILE[file];
      // Generate JSON Schema draft 7, the version that all YAML editors support.
      const generatedSchema = z.toJSONSchema(schema, {
        io: 'input',
        target: 'draft-7',
        override: allowUnquotedScalars,
      });
      print(JSON.stringify({ title: `Caraka ${file}`, ...generatedSchema, ...rules }, null, 2));
    });
