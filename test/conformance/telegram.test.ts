import { telegramPlatform } from './drivers/telegram.ts';
import { conformance } from './suite.ts';

conformance('Telegram', telegramPlatform);
