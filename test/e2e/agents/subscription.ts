import { offline } from './claude.ts';

/** Signs Claude Code in with a made-up subscription. Only a subscription has a usage limit that resets. */
export function offlineWithSubscription(model) {
  const { ANTHROPIC_API_KEY: _, ...env } = offline(model);
  return { ...env, CLAUDE_CODE_OAUTH_TOKEN: 'sk-ant-oat01-made-up' };
}
