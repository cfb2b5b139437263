/** A bot's token begins with its user id in base64. Undefined if this is no such token. */
export function botIdIn(token: string) {
  const [, head = ''] = /^([\w-]+)\.[\w-]+\.[\w-]+$/.exec(token) ?? [];
  return /^\d{15,20}$/.exec(Buffer.from(head, 'base64url').toString())?.[0];
}
