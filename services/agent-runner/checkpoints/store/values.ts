// Stores a value that may hold maps and sets in a file.
import { readFileSync } from 'node:fs';
import { deserialize, serialize } from 'node:v8';
import { writeAtomically } from '../../../../shared/base/files.ts';

export const writeValue = (path: string, value: unknown) => writeAtomically(path, serialize(value));

/** Reads a value that `writeValue` stored. Returns undefined if the file is missing or damaged. */
export function readValue<Shape>(path: string): Shape | undefined {
  try {
    return deserialize(readFileSync(path));
  } catch {
    return undefined;
  }
}
