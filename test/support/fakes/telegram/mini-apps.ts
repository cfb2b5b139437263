// Opens a Mini App as Telegram's apps do: at its button's address, with signed launch data in the fragment.
import { createHmac, generateKeyPairSync, sign } from 'node:crypto';
import { OWNER } from './people.ts';
import { type Message, unixTime, type World } from './world.ts';

interface Launch {
  from?: number;
  /** In seconds. */
  authDate?: number;
  /** The bot whose Mini App is opened, if it is another than this one. */
  bot?: number;
  /** The app's colours, such as `{ bg_color: '#212121' }`. */
  theme?: Record<string, string>;
}

const LIGHT_THEME = {
  bg_color: '#ffffff',
  secondary_bg_color: '#efeff3',
  text_color: '#000000',
  hint_color: '#999999',
  link_color: '#2481cc',
  button_color: '#2481cc',
  button_text_color: '#ffffff',
};

const checkStringOf = (fields: Record<string, string>) =>
  Object.keys(fields)
    .sort()
    .map((key) => `${key}=${fields[key]}`)
    .join('\n');

export function createMiniApps(world: World, token: string) {
  const { publicKey, privateKey } = generateKeyPairSync('ed25519');

  function initData({ from = OWNER, authDate = unixTime(), bot = world.bot.id }: Launch = {}) {
    const { is_bot: _isBot, ...user } = world.wireUser(from);
    const profile = { ...user, allows_write_to_pm: true, photo_url: `https://t.me/i/userpic/320/${from}.svg` };
    const fields = {
      query_id: `AAH${world.nextId()}`,
      // Telegram escapes slashes, so the signature fails for a reader that serialises the user again.
      user: JSON.stringify(profile).replaceAll('/', '\\/'),
      auth_date: String(authDate),
    };
    const signedText = Buffer.from(`${bot}:WebAppData\n${checkStringOf(fields)}`);
    const signed = { ...fields, signature: sign(null, signedText, privateKey).toString('base64url') };
    const hashKey = createHmac('sha256', 'WebAppData').update(token).digest();
    const hash = createHmac('sha256', hashKey).update(checkStringOf(signed)).digest('hex');
    return Object.entries({ ...signed, hash })
      .map(([key, value]) => `${key}=${encodeURIComponent(value)}`)
      .join('&');
  }

  return {
    /** The public half of the key that signs launch data, in hex. */
    launchKey: publicKey.export({ type: 'spki', format: 'der' }).subarray(-32).toString('hex'),
    initData,
    /** Taps the message's Mini App button, and returns the address that the app loads. The bot hears nothing. */
    openApp({ buttons, chat }: Message, launch: Launch = {}) {
      const url = buttons.find(({ web_app }) => web_app)?.web_app?.url;
      if (!url) throw new Error(`No Mini App button among: ${buttons.map(({ text }) => text).join(', ')}`);
      const fragment = new URLSearchParams({
        tgWebAppData: initData({ from: chat, ...launch }),
        tgWebAppVersion: '9.1',
        tgWebAppPlatform: 'android',
        tgWebAppThemeParams: JSON.stringify(launch.theme ?? LIGHT_THEME),
      });
      return `${url}#${fragment}`;
    },
  };
}
