import { terminalPlatform } from './drivers/terminal.ts';
import { conformance } from './suite.ts';

conformance('the terminal', terminalPlatform, {
  stream: 'a pipe cannot take a preview back',
  attachment: 'the files are already on this machine',
  stranger: 'whoever has the terminal has the machine',
  'duplicate delivery': 'no platform stands between the keyboard and the channel',
  'rate limit': 'no platform stands between the channel and the screen',
  'kill -9 with a card open': 'the card went with the screen that showed it',
});
