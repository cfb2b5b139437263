import { createHash, randomBytes } from 'node:crypto';

/** A random id of twelve URL-safe characters. It never starts with a dash, which a command line would take for a flag. */
export const newId = () => randomBytes(9).toString('base64url').replace(/^-/, '_');

export const sha256 = (content: string | Buffer) => createHash('sha256').update(content).digest('hex');
