import { discordPlatform } from './drivers/discord.ts';
import { conformance } from './suite.ts';

conformance('Discord', discordPlatform);
