import { signalPlatform } from './drivers/signal.ts';
import { conformance } from './suite.ts';

conformance('Signal', signalPlatform);
