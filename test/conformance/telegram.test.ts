import { telegramPlatform } from './drivers/telegram.ts';
import { conformance } from './suite.ts';

conformance('Telegram', telegramPlatform, {
  'text typed at a card': 'this driver writes outside the topic of the card',
});
