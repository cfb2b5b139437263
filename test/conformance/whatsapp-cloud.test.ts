import { cloudPlatform } from './drivers/whatsapp.ts';
import { conformance } from './suite.ts';

conformance('WhatsApp by the Cloud API', cloudPlatform, { stream: 'the Cloud API cannot edit a message' });
