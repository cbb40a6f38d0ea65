/** What stands in the place of a secret. */
export const MASK = '••••••';

const SECRET_WORD =
  /^(?:\w*(?:token|secret|password|passwd|passphrase)|(?:api|access|secret|private|license|app|auth|master)?key|secrets|apikeys|pass|pwd|pat|pin|auth|authorization|bearer|credentials?|creds|cookies?|jwt|dsn|sig|signature)\d*$/;

/** A last word that makes the value a fact about the secret: `TOKEN_FILE`, `AUTH_TYPE`. */
const ABOUT_WORD =
  /^(?:file|filename|path|dir|directory|url|uri|endpoint|host|port|sock|domain|type|mode|method|scheme|provider|name|user|username|email|id|env|var|prefix|limit|count|length|size|budget|ttl|timeout|expiry|enabled|disabled|required|region|scopes?|stdin|through)$/;

/** A word that makes a key or token something else: `PUBLIC_KEY`, `MAX_TOKEN`, `--no-auth`. */
const HARMLESS_WORD = /^(?:public|primary|partition|sort|foreign|cache|max|min|no|use|enable|disable|skip|require)$/;

/** Whether the name of a variable, header, flag or query parameter suggests that its value is a secret. */
export function isSecretName(name: string): boolean {
  if (name === 'PWD') return false;
  const words = name
    .replace(/([a-z\d])([A-Z])/g, '$1 $2')
    .toLowerCase()
    .match(/[a-z\d]+/g);
  if (!words || ABOUT_WORD.test(words.at(-1)!)) return false;
  if (/connection ?string|api keys/.test(words.join(' '))) return true;
  return words.some((word, index) => SECRET_WORD.test(word) && !HARMLESS_WORD.test(words[index - 1] ?? ''));
}

/** The prefixes that issuers put on their keys so that scanners can find them. */
const KNOWN_TOKEN =
  /\b(?:(?:sk|pk|rk)[-_](?:live|test|proj|ant|or)[-_][\w-]{12,}|sk-[A-Za-z\d]{20,}|gh[pousr]_\w{20,}|github_pat_\w{20,}|glpat-[\w-]{16,}|xox[a-z]-[\w-]{10,}|AKIA[A-Z\d]{16}|AIza[\w-]{30,}|(?:ntn|hf|sbp|npm)_[A-Za-z\d]{30,}|eyJ[\w-]{8,2000}\.eyJ[\w-]{8,}\.[\w-]+)/g;
// A password may hold an unescaped @, so the last one before the path ends it. Unlike a port, it may also hold / or #.
const URL_CREDENTIALS = /(:\/\/)([^\s/?#"']{1,512}|[\w.-]{2,64}:(?!\d+[/?#,;]|\$\{|[</])[^\s"'@]{1,128})@/g;
/** `name=value` and `"name": "value"`, in a query, a connection string, a flag or JSON. */
const ASSIGNMENT = /(?<![\w.-])([\w.-]{1,64})(?:=|\\?["']\s?:\s?(?=\\?["']))/g;
/** In quotes, which may be escaped themselves, or up to a separator. `<your key>` is no value. */
const VALUE = /(\\")((?:[^\\]|\\[^"])*)|(["'])((?:\\.|(?!\3)[^\\])*)|()((?!<)[^\s&;"']*)/y;
const HEADER = /^([\w-]{1,64}):(?!\/\/)\s*(.+)$/s;
const BEARER = /\b(Bearer\s+|[Aa]uthorization: Basic )([\w~+/.=-]{16,})/g;
/** A path segment such as a webhook's, which is the credential itself: long, with letters and digits. */
const OPAQUE_SEGMENT =
  /(?<=\/)(?=[\w=-]*\d)(?=[\w=-]*[A-Za-z])(?:[\w=]{24,}|[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12})(?=[/?#]|$)/g;
const REFERENCE = /^(?:\w+ )?(?:\$\{(?:\w+:(?!-))?[\w.-]+\}|\$[A-Z_][A-Z\d_]*)$/;

type Hide = (secret: string) => string;

/** A reference such as `${TOKEN}` only names a secret, and stays. */
const hideLiteral: Hide = (secret) => (secret === '' || REFERENCE.test(secret) ? secret : MASK);

function hideAssignments(text: string, hide: Hide): string {
  let result = '';
  let done = 0;
  for (const { 0: whole, 1: name, index } of text.matchAll(ASSIGNMENT)) {
    if (index < done || !isSecretName(name!)) continue;
    const start = (VALUE.lastIndex = index + whole.length);
    const [matched = '', quote = '', secret = ''] = VALUE.exec(text)?.filter((part) => part !== undefined) ?? [];
    result += text.slice(done, start) + quote + hide(secret);
    done = start + matched.length;
  }
  return result + text.slice(done);
}

function hideInText(text: string, hide: Hide): string {
  const withoutUsers = text.replace(URL_CREDENTIALS, (_, scheme: string, credentials: string) => {
    const [, user = '', password = ''] = /^((?:\$\{[^}]*\}|[^:])*:)(.*)$/.exec(credentials) ?? [];
    // With no password, a long user name is a token.
    if (!user) return `${scheme}${credentials.length >= 16 ? hide(credentials) : credentials}@`;
    return `${scheme}${user}${hide(password)}@`;
  });
  return hideAssignments(withoutUsers, hide)
    .replace(BEARER, (_, scheme: string, token: string) => scheme + hide(token))
    .replace(KNOWN_TOKEN, hide);
}

function hideInUrl(url: string, hide: Hide): string {
  return hideInText(url, hide).replace(OPAQUE_SEGMENT, hide);
}

function hideInArgs(args: string[], hide: Hide): string[] {
  return args.map((arg, index) => {
    const previous = args[index - 1] ?? '';
    if (/^--?[\w-]+$/.test(previous) && isSecretName(previous) && !arg.startsWith('--')) return hide(arg);
    const [, name, value] = /^(-{0,2}[\w.-]+)=(.*)$/s.exec(arg) ?? HEADER.exec(arg) ?? [];
    if (name && value && isSecretName(name)) return arg.slice(0, -value.length) + hide(value);
    if (value && /^-[\w.-]+=[^-]/.test(arg)) return `${name}=${hideInArgs([value], hide)[0]}`;
    // A command line for a shell.
    if (/ --?\w/.test(arg)) return hideInArgs(hideInText(arg, hide).split(' '), hide).join(' ');
    return /^https?:\/\//.test(arg) ? hideInUrl(arg, hide) : hideInText(arg, hide);
  });
}

/** Hides what any text gives away by its form: passwords in URLs, `token=…`, bearer tokens and well-known keys. */
export const maskText = (text: string): string => hideInText(text, hideLiteral);

export const maskUrl = (url: string): string => hideInUrl(url, hideLiteral);

export const maskArgs = (args: string[]): string[] => hideInArgs(args, hideLiteral);

/** A command line for display. `command` may itself be a whole command line. */
export function maskCommandLine(command: string, args: string[] = []): string {
  const program = command.split(' ');
  const words = maskArgs([...program, ...args]);
  return words.map((word, index) => (index >= program.length && /\s|^$/.test(word) ? `"${word}"` : word)).join(' ');
}

/** The values that `maskArgs` would hide. A URL or the value of a variable counts as an argument. */
export function secretsIn(args: string[]): string[] {
  const found: string[] = [];
  hideInArgs(args, (secret) => {
    if (hideLiteral(secret) === MASK && secret !== MASK) found.push(secret);
    return MASK;
  });
  return found;
}
