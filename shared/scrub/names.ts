// What the name of a variable, a field or a flag says about its value.
import { regexOfAlternatives } from './spans.ts';

/**
 * How strongly a name suggests that its value is a secret. `password`, `key` and `token` are certain. `likely` is often
 * a secret (`dbPass`), `vague` only sometimes (`cache_key`), and `harmless` never (`TOKEN_URL`).
 */
export type NameKind = 'password' | 'key' | 'token' | 'likely' | 'vague' | 'harmless';

/** A suffix that tells several secrets apart: `API_KEY_PROD`, `dbPassword2`. */
const QUALIFIER_SUFFIX =
  /(?:_(?:prod|production|dev|development|stag(?:e|ing)|test|qa|uat|live|local|old|new|v?\d+))+$/;

const HARMLESS_ENDINGS = `ids? url uri endpoint host hostname domain address email path file dir sock name user username
  database db type kind algo?(?:rithm)? method mode provider driver header prefix field label pattern regex format
  version length size count limit ttl expiry region bucket model sha hash digest commit fingerprint arn ref`;

/** Patterns for classifying a name after it is converted to snake case. The first one that matches wins. */
const PATTERNS_BY_KIND = Object.entries({
  harmless: regexOfAlternatives(
    '',
    `(?:^|_)(?:${HARMLESS_ENDINGS.replace(/\s+/g, '|')})$`,
    '(?:^|_)(?:public|publishable)_',
  ),
  password: /(?:password|passwd|passphrase|[a-z]_pass|[a-z]_pwd)$/,
  key: /(?:secret|(?:api|access|account|secret|private|master|signing|encryption)_?key)$/,
  token: /token$/,
  likely: /(?:^|_)(?:password|passwd|secret|token|api_?key)_|(?:^|_)(?:(?:db)?pass|pwd?)$/,
  vague: /(?:_key|credentials?|key_base|(?:^|_)auth|salt)$|_key_/,
}) as [NameKind, RegExp][];

export function kindOfName(name: string): NameKind | undefined {
  // A name that ends in `Pass` is only likely a secret: `dbPass` is a password, but `renderPass` is not.
  if (/[a-z]Pass$/.test(name)) return 'likely';
  const snakeCaseName = name
    .replace(/(?<=[a-z\d])(?=[A-Z])|(?<=[A-Za-z]{2})(?=\d)/g, '_')
    .replace(/[^A-Za-z\d]+/g, '_')
    .toLowerCase()
    .replace(QUALIFIER_SUFFIX, '');
  return PATTERNS_BY_KIND.find(([, namePattern]) => namePattern.test(snakeCaseName))?.[0];
}

export const isSecretKind = (kind: NameKind | undefined) => kind === 'password' || kind === 'key' || kind === 'token';

/** Whether the name is in capitals, like an environment variable's. */
export const isEnvStyleName = (name: string) => /[A-Z]{3}[A-Z\d_]*$/.test(name);
