// An elicitation form as a list of questions, and their answers as the form's content.
import * as z from 'zod/v4';
import type { Answer, Question } from '../../../../shared/wire/runner.ts';

const Words = z.string().nullish();
const Titled = z.array(z.object({ const: z.string(), title: Words, description: Words })).nullish();
const Choices = z.object({ oneOf: Titled, anyOf: Titled, enum: z.array(z.string()).nullish() });
const Field = Choices.extend({ type: z.string(), title: Words, description: Words, items: Choices.optional() });
type Field = z.infer<typeof Field>;
const Form = z.object({ message: z.string(), requestedSchema: z.object({ properties: z.record(z.string(), Field) }) });

/** A field of this suffix takes what the user types beside the options of the field that it is named after. */
const TYPED = '_custom';

function optionsOf(field: Field): Question['options'] {
  const { oneOf, anyOf, enum: plain } = field.items ?? field;
  const values = field.type === 'boolean' ? ['true', 'false'] : (plain ?? []);
  return (
    (oneOf ?? anyOf)?.map((option) => ({
      value: option.const,
      label: option.title ?? option.const,
      description: option.description ?? undefined,
    })) ?? values.map((value) => ({ value, label: value }))
  );
}

function toValue({ type }: Field, given: string[]) {
  const [first = ''] = given;
  if (type === 'array') return given;
  if (type === 'boolean') return first === 'true';
  return (type === 'number' || type === 'integer') && Number.isFinite(Number(first)) ? Number(first) : first;
}

/** Nothing for a request that is no form, or asks nothing. */
export function readForm(request: unknown) {
  const { data } = Form.safeParse(request);
  if (!data) return undefined;
  const { properties } = data.requestedSchema;
  const fields = Object.entries(properties).filter(
    ([name]) => !(name.endsWith(TYPED) && name.slice(0, -TYPED.length) in properties),
  );
  if (!fields.length) return undefined;

  const questions = fields.map(([name, field]) => ({
    text: field.description ?? (fields.length === 1 ? data.message : (field.title ?? name)),
    options: optionsOf(field),
    multiple: field.type === 'array',
  }));

  function fill(answers: Answer[]) {
    const content: Record<string, ReturnType<typeof toValue>> = {};
    for (const [index, [name, field]] of fields.entries()) {
      const { picked = [], typed } = answers[index] ?? {};
      const beside = `${name}${TYPED}` in properties;
      if (typed && beside) content[`${name}${TYPED}`] = typed;
      const given = typed && !beside ? [...picked, typed] : picked;
      if (given.length) content[name] = toValue(field, given);
    }
    return content;
  }

  return { questions, fill };
}
