import { createHash, randomBytes } from 'node:crypto';

/** A random id of twelve URL-safe characters. */
export const newId = () => randomBytes(9).toString('base64url');

export const sha256 = (text: string) => createHash('sha256').update(text).digest('hex');
