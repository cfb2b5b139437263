import type { Feature } from '../../feature.ts';

export const sandbox: Feature = () => ({});
