// Runs first and alone, while the registry can still be reached.
import { expect, it } from 'vitest';
import { findCommand, loadPresets } from '../../../shared/presets/presets.ts';
import { AGENTS } from './install.ts';

const pinned = [...loadPresets({ presets: AGENTS }).presets.values()].filter(({ acp }) => acp?.package);

it.each(pinned)("the package of $id provides its preset's command", (preset) => {
  expect(findCommand({ agents: AGENTS }, preset)).toContain(AGENTS);
});
