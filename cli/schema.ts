import { Argument } from 'commander';
import * as z from 'zod/v4';
import { ConfigFile } from '../shared/config/forms.ts';
import { Preset } from '../shared/presets.ts';
import { print } from './output.ts';
import { examples, type Verb } from './verb.ts';

const FILES = {
  config: { schema: ConfigFile, rules: { anyOf: [{ required: ['workspaces'] }, { required: ['workspace'] }] } },
  preset: { schema: Preset, rules: {} },
};

/** A JSON Schema pattern has no flags, so a letter range of a case-blind one is given in both cases. */
const inBothCases = (pattern: string) => pattern.replaceAll('a-z', 'a-zA-Z');

/** An editor must not mark what Caraka reads well: where text is wanted, an id or `true` may be left unquoted. */
function asLenientAsTheLoader({
  zodSchema,
  jsonSchema,
}: {
  zodSchema: z.core.$ZodType;
  jsonSchema: z.core.JSONSchema.BaseSchema;
}) {
  if (jsonSchema.type !== 'string' || jsonSchema.enum || jsonSchema.const || jsonSchema.format === 'uri') return;
  const patterns: Set<RegExp> = (zodSchema._zod.bag.patterns as Set<RegExp>) ?? new Set();
  if (jsonSchema.pattern && [...patterns].some(({ ignoreCase }) => ignoreCase))
    jsonSchema.pattern = inBothCases(jsonSchema.pattern);
  if (jsonSchema.pattern) delete jsonSchema.format;
  Object.assign(jsonSchema, { type: jsonSchema.pattern ? ['string', 'integer'] : ['string', 'number', 'boolean'] });
}

export const define: Verb = (command, { language }) =>
  command
    .addArgument(new Argument('<file>').choices(Object.keys(FILES)))
    .addHelpText('after', examples(language, 'caraka schema config > ~/.caraka/config.schema.json'))
    .action((file: keyof typeof FILES) => {
      const { schema, rules } = FILES[file];
      // Draft 7 is the one that every YAML editor knows.
      const described = z.toJSONSchema(schema, { io: 'input', target: 'draft-7', override: asLenientAsTheLoader });
      print(JSON.stringify({ title: `Caraka ${file}`, ...described, ...rules }, null, 2));
    });
