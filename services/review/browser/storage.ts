// The browser's storage, which may be full, or forbidden to a page in a frame.

type Area = 'localStorage' | 'sessionStorage';

const PREFIX = 'caraka-review ';

export function load<Value>(area: Area, key: string): Value | undefined {
  try {
    return JSON.parse(window[area].getItem(PREFIX + key) ?? '');
  } catch {
    return undefined;
  }
}

/** Deletes the entry if `value` is undefined. Returns whether the browser allowed it. */
export function save(area: Area, key: string, value: unknown) {
  try {
    if (value === undefined) window[area].removeItem(PREFIX + key);
    else window[area].setItem(PREFIX + key, JSON.stringify(value));
    return true;
  } catch {
    return false;
  }
}

export function keysIn(area: Area) {
  try {
    return Object.keys(window[area]).flatMap((key) => (key.startsWith(PREFIX) ? key.slice(PREFIX.length) : []));
  } catch {
    return [];
  }
}
