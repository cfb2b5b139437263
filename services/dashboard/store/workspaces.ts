// Filters and searches rows by their workspace.
import type { Workspace } from '../../../shared/config/schema.ts';
import type { Condition } from './list.ts';
import type { SearchField } from './search.ts';

/** Matches the workspace and its forks. A fork's key is the slug, `+` and an id, and `,` is the character after `+`. */
export const inWorkspaceCondition = (column: string, slug: string): Condition => [
  `${column} = ? OR ${column} BETWEEN ? AND ?`,
  slug,
  `${slug}+`,
  `${slug},`,
];

/**
 * Finds a row by the name of its workspace as pages show it, such as `laptop:shop`. The names are looked up in the
 * config, so a word that is in none of them costs no work on any row.
 */
export const workspaceField =
  (workspaces: Workspace[], column: string): SearchField =>
  (word) => {
    const [name = '', forkId] = word.toLowerCase().split('+');
    return workspaces
      .filter(({ slug, machine }) => (machine ? `${machine}:${slug}` : slug).toLowerCase().includes(name))
      .map(({ slug }) =>
        forkId === undefined ? inWorkspaceCondition(column, slug) : [`instr(${column}, ?) = 1`, `${slug}+${forkId}`],
      );
  };
