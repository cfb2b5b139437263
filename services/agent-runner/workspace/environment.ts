/** This process's environment, less Caraka's own variables and those with any of the other prefixes. */
export const environmentWithout = (...prefixes: string[]) =>
  Object.fromEntries(
    Object.entries(process.env).filter(([name]) => !['CARAKA_', ...prefixes].some((prefix) => name.startsWith(prefix))),
  );
