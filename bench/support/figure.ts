export interface Figure {
  name: string;
  value: number;
  unit: string;
  /** The floor or baseline, measured in the same run and in the same unit. */
  beside?: { value: number; what: string };
  /** The most that the value may be. */
  target?: number;
}

export type Figures = AsyncIterable<Figure> | Iterable<Figure>;

export const percentile = (values: number[], share: number) =>
  values.toSorted((a, b) => a - b)[Math.ceil(values.length * share) - 1] ?? Number.NaN;

export const sum = (values: number[]) => values.reduce((total, value) => total + value, 0);

export const median = (values: number[]) => percentile(values, 0.5);

export async function repeat<Value>(count: number, one: (index: number) => Value | Promise<Value>) {
  const values: Value[] = [];
  for (let index = 0; index < count; index++) values.push(await one(index));
  return values;
}

export async function timed(work: () => unknown) {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

/** A time, with a target of `margin` over its floor if it has one. */
export const above = (name: string, value: number, beside: Required<Figure>['beside'], margin?: number): Figure => ({
  name,
  value,
  unit: 'ms',
  beside,
  target: margin === undefined ? undefined : beside.value + margin,
});

/** The median of each measure that the samples have, by its name. */
export const medians = (samples: Record<string, number>[]) =>
  Object.keys(samples[0] ?? {}).map((name) => [name, median(samples.map((each) => each[name] ?? 0))] as const);
