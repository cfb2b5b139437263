import { describe } from 'vitest';
import { hasTerminal } from '../cli/init/rig.ts';
import { terminalPlatform } from './drivers/terminal.ts';
import { conformance } from './suite.ts';

describe.runIf(hasTerminal)('caraka chat', () =>
  conformance('the terminal', terminalPlatform, {
    attachment: 'the files are already on this machine',
    stranger: 'whoever has the terminal has the machine',
    'duplicate delivery': 'no platform stands between the keyboard and the channel',
    'rate limit': 'no platform stands between the channel and the screen',
    'kill -9 with a card open': 'a new chat does not show again a card that went with the old screen',
  }),
);
