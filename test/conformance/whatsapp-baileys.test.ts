import { baileysPlatform } from './drivers/whatsapp.ts';
import { conformance } from './suite.ts';

conformance('WhatsApp by Baileys', baileysPlatform);
