// The page as a Telegram Mini App: its launch data, theme, safe areas and back button. It speaks the app's web events
// directly, because the content security policy lets in no script from elsewhere. In a plain browser it does nothing.
import { load, save } from './storage.ts';

type EventData = Record<string, unknown> | null | undefined;
type Receiver = { receiveEvent(name: string, data: EventData): void };

declare global {
  interface Window {
    TelegramWebviewProxy?: { postEvent(name: string, json: string): void };
    Telegram?: { WebView: Receiver };
    TelegramGameProxy?: Receiver;
  }
}

const root = document.documentElement;
const fragment = new URLSearchParams(location.hash.slice(1));

export const initData = fragment.get('tgWebAppData') ?? undefined;

/** A reload has no fragment any more, so the theme is kept. Having one also marks the page as a Mini App. */
const launchTheme = initData ? (fragment.get('tgWebAppThemeParams') ?? '{}') : load<string>('sessionStorage', 'theme');

export const isMiniApp = launchTheme !== undefined;

function post(eventType: string, eventData: object = {}) {
  if (!isMiniApp) return;
  if (window.TelegramWebviewProxy) window.TelegramWebviewProxy.postEvent(eventType, JSON.stringify(eventData));
  // The policy lets only the app's own site frame this page, and these events hold nothing secret.
  else if (parent !== window) parent.postMessage(JSON.stringify({ eventType, eventData }), '*');
}

function parseObject(json: unknown): Record<string, unknown> {
  try {
    return Object(JSON.parse(`${json}`));
  } catch {
    return {};
  }
}

/** Whether this opening's launch data is the same account's as `spent`, and no newer. Desktop apps reload with such. */
export function isEarlierLaunchThan(spent: string) {
  const [own, other] = [new URLSearchParams(initData), new URLSearchParams(spent)];
  const isSameAccount = parseObject(own.get('user')).id === parseObject(other.get('user')).id;
  return own.has('user') && isSameAccount && Number(own.get('auth_date')) <= Number(other.get('auth_date'));
}

const isColour = (value: unknown): value is string => /^#[\da-f]{6}$/i.test(`${value}`);

function isDark(colour: string) {
  const [red = 0, green = 0, blue = 0] = [1, 3, 5].map((at) => Number.parseInt(colour.slice(at, at + 2), 16));
  return 0.299 * red + 0.587 * green + 0.114 * blue < 128;
}

/** theme.css maps the variables that this sets to the page's own. */
function applyTheme(theme: Record<string, unknown>) {
  save('sessionStorage', 'theme', JSON.stringify(theme));
  if (!isColour(theme.bg_color) || !isColour(theme.text_color)) return;
  for (const [name, value] of Object.entries(theme))
    if (isColour(value)) root.style.setProperty(`--app-${name}`, value);
  root.style.colorScheme = isDark(theme.bg_color) ? 'dark' : 'light';
  root.classList.add('themed');
}

function applyInsets(name: string, insets: EventData) {
  for (const side of ['top', 'right', 'bottom', 'left'])
    root.style.setProperty(`--${name}-${side}`, `${Number(insets?.[side]) || 0}px`);
}

export function startMiniApp(onBack: () => void) {
  if (!isMiniApp) return;
  function receiveEvent(name: unknown, data: unknown) {
    if (name === 'back_button_pressed') onBack();
    if (name === 'theme_changed') applyTheme(Object(Object(data).theme_params));
    if (name === 'safe_area_changed') applyInsets('device', Object(data));
    if (name === 'content_safe_area_changed') applyInsets('app', Object(data));
  }
  // Each of the apps calls one of these two, and the web apps post a message.
  window.Telegram = { WebView: { receiveEvent } };
  window.TelegramGameProxy = { receiveEvent };
  addEventListener('message', ({ source, data }) => {
    const { eventType, eventData } = parseObject(data);
    if (source === parent) receiveEvent(eventType, eventData);
  });
  applyTheme(parseObject(launchTheme));
  for (const name of ['iframe_ready', 'web_app_ready', 'web_app_expand']) post(name);
  for (const name of ['theme', 'safe_area', 'content_safe_area']) post(`web_app_request_${name}`);
  post('web_app_set_header_color', { color_key: 'secondary_bg_color' });
  // Otherwise scrolling up through a diff can drag the whole app shut.
  post('web_app_setup_swipe_behavior', { allow_vertical_swipe: false });
}

export const showBackButton = (isVisible: boolean) => post('web_app_setup_back_button', { is_visible: isVisible });

export const closeMiniApp = () => post('web_app_close');
