// Converts an ACP elicitation form into questions, and the user's answers back into the form's content.
import * as z from 'zod/v4';
import type { Answer, Question } from '../../../../shared/wire/runner.ts';

const OptionalText = z.string().nullish();
const TitledOptions = z
  .array(z.object({ const: z.string(), title: OptionalText, description: OptionalText }))
  .nullish();
const FieldOptions = z.object({ oneOf: TitledOptions, anyOf: TitledOptions, enum: z.array(z.string()).nullish() });
const Field = FieldOptions.extend({
  type: z.string(),
  title: OptionalText,
  description: OptionalText,
  items: FieldOptions.optional(),
});
type Field = z.infer<typeof Field>;
const Form = z.object({ message: z.string(), requestedSchema: z.object({ properties: z.record(z.string(), Field) }) });

/**
 * Marks a form field for free text. For example, `color_custom` takes what the user types instead of picking an option
 * of `color`.
 */
const FREE_TEXT_SUFFIX = '_custom';

function optionsOf(field: Field): Question['options'] {
  const { oneOf, anyOf, enum: enumValues } = field.items ?? field;
  const optionValues = field.type === 'boolean' ? ['true', 'false'] : (enumValues ?? []);
  return (
    (oneOf ?? anyOf)?.map((option) => ({
      value: option.const,
      label: option.title ?? option.const,
      description: option.description ?? undefined,
    })) ?? optionValues.map((value) => ({ value, label: value }))
  );
}

function toFieldValue({ type }: Field, answerValues: string[]) {
  const [firstValue = ''] = answerValues;
  if (type === 'array') return answerValues;
  if (type === 'boolean') return firstValue === 'true';
  return (type === 'number' || type === 'integer') && Number.isFinite(Number(firstValue))
    ? Number(firstValue)
    : firstValue;
}

/** Returns undefined if the request is not a form, or has no fields. */
export function readForm(request: unknown) {
  const { data } = Form.safeParse(request);
  if (!data) return undefined;
  const { properties } = data.requestedSchema;
  const fields = Object.entries(properties).filter(
    ([name]) => !(name.endsWith(FREE_TEXT_SUFFIX) && name.slice(0, -FREE_TEXT_SUFFIX.length) in properties),
  );
  if (!fields.length) return undefined;

  const questions = fields.map(([name, field]) => ({
    text: field.description ?? (fields.length === 1 ? data.message : (field.title ?? name)),
    options: optionsOf(field),
    multiple: field.type === 'array',
  }));

  function toFormContent(answers: Answer[]) {
    const content: Record<string, ReturnType<typeof toFieldValue>> = {};
    for (const [index, [name, field]] of fields.entries()) {
      const { picked = [], typed } = answers[index] ?? {};
      const hasFreeTextField = `${name}${FREE_TEXT_SUFFIX}` in properties;
      if (typed && hasFreeTextField) content[`${name}${FREE_TEXT_SUFFIX}`] = typed;
      const answerValues = typed && !hasFreeTextField ? [...picked, typed] : picked;
      if (answerValues.length) content[name] = toFieldValue(field, answerValues);
    }
    return content;
  }

  return { questions, fill: toFormContent };
}
