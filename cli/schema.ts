import { Argument } from 'commander';
import * as z from 'zod/v4';
import { CHANNELS } from '../services/channels.ts';
import { print } from '../shared/cli-kit/output.ts';
import type { Verb } from '../shared/cli-kit/verb.ts';
import { configFile } from '../shared/config/forms.ts';
import { Preset } from '../shared/presets/presets.ts';

const FILES = {
  config: {
    schema: configFile(CHANNELS),
    rules: { anyOf: [{ required: ['workspaces'] }, { required: ['workspace'] }] },
  },
  preset: { schema: Preset, rules: {} },
};

/** An editor must not mark what Caraka reads well: where text is wanted, an id or `true` may be left unquoted. */
function asLenientAsTheLoader({ jsonSchema: value }: { jsonSchema: z.core.JSONSchema.BaseSchema }) {
  if (value.type !== 'string' || value.enum || value.const || value.format === 'uri') return;
  // zod names formats of its own, which the pattern beside them already covers.
  delete value.format;
  Object.assign(value, { type: value.pattern ? ['string', 'integer'] : ['string', 'number', 'boolean'] });
}

export const define: Verb = (command) =>
  command
    .addArgument(new Argument('<file>').choices(Object.keys(FILES)))
    .examples('caraka schema config > ~/.caraka/config.schema.json')
    .action((file: keyof typeof FILES) => {
      const { schema, rules } = FILES[file];
      // Draft 7 is the one that every YAML editor knows.
      const described = z.toJSONSchema(schema, { io: 'input', target: 'draft-7', override: asLenientAsTheLoader });
      print(JSON.stringify({ title: `Caraka ${file}`, ...described, ...rules }, null, 2));
    });
