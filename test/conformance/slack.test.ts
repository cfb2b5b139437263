import { slackPlatform } from './drivers/slack.ts';
import { conformance } from './suite.ts';

conformance('Slack', slackPlatform);
