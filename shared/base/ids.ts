import { createHash, randomBytes } from 'node:crypto';

/** A random id of twelve URL-safe characters. */
export const newId = () => randomBytes(9).toString('base64url');

export const sha256 = (content: string | Buffer) => createHash('sha256').update(content).digest('hex');
