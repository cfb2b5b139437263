// The manifest from which Slack creates the user's own app.

import type { Language } from '../../../shared/base/catalogue.ts';
import { BOT_EVENTS, BOT_SCOPES, SLASH_COMMAND } from '../app.ts';
import { initSlackTexts } from './texts.ts';

function appManifest(language: Language) {
  const { description, commandDescription, commandHint } = initSlackTexts[language].app;
  return {
    display_information: { name: 'Caraka', description },
    features: {
      bot_user: { display_name: 'Caraka' },
      // Without a Messages tab that people may write in, Slack's apps show no box for a direct message to the bot.
      app_home: { messages_tab_enabled: true, messages_tab_read_only_enabled: false },
      slash_commands: [{ command: SLASH_COMMAND, description: commandDescription, usage_hint: commandHint }],
    },
    oauth_config: { scopes: { bot: BOT_SCOPES } },
    settings: {
      socket_mode_enabled: true,
      interactivity: { is_enabled: true },
      event_subscriptions: { bot_events: BOT_EVENTS },
    },
  };
}

/** The link to Slack's form for a new app, with the manifest filled in. */
export const createAppLink = (language: Language) =>
  `https://api.slack.com/apps?new_app=1&manifest_json=${encodeURIComponent(JSON.stringify(appManifest(language)))}`;
