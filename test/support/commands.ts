import { FEATURES } from '../../services/gateway/features.ts';

/** Every chat command, in the order of /help. */
export const COMMANDS = FEATURES.flatMap((feature) => feature.commands ?? []);
