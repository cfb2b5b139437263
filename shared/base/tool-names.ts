/** Rewrites each MCP tool's name in a text for people to read: `mcp__docs__lookup` becomes `lookup (docs)`. */
export const withReadableToolNames = (text: string) =>
  text.replace(/\bmcp__([\w-]{1,64}?)__([\w-]{1,128})/g, '$2 ($1)');
