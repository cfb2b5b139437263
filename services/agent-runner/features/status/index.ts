import type { Feature } from '../../feature.ts';

export const status: Feature = () => ({});
