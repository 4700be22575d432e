// Which files look like keys or credentials. A snapshot does not copy those, which costs only their lines in a turn's
// diff. So these rules would rather take a harmless file for a secret than the other way round.
import type {Name} from '../git/names';

const secretFolder = /(^|\/)(\.(ssh|aws|azure|gnupg|kube|docker|password-store)|gcloud|\.?secrets?|\.?credentials?)\//i;
const sourceCode =
  /\.([cm]?[jt]sx?|py|rb|go|rs|java|kt|swift|c|cc|cpp|h|hpp|cs|php|exs?|scala|vue|svelte|css|html|md)$/i;
const template = /\.(example|sample|template|dist)$/i;

const secretNames = [
  /^\.env|\.env$|^\.dev\.vars/i,
  /^[._](netrc|npmrc|yarnrc\.yml|pypirc|pgpass|my\.cnf|git-credentials|htpasswd|s3cfg|boto|dockercfg|vault.*|.*history)$/i,
  /\.(pem|key|p8|p12|pfx|ppk|jks|keystore|keytab|kdbx|ovpn|tfvars|tfstate)(\.|$)/i,
  /^id_(rsa|dsa|ecdsa|ed25519)|^kubeconfig|^auth\.json$|^cookies(\.|$)/i,
  /secret|credential|passw(or)?d|(^|[._-])tokens?([._-]|$)|(api|private|access)[._-]?key|service[._-]?account/i,
];

/** Forms that are a secret wherever they stand. */
const keyForms = [
  /-----BEGIN [A-Z\d ]*PRIVATE KEY|PuTTY-User-Key-File|AGE-SECRET-KEY-1|^\0GITCRYPTKEY/,
  /\b(AKIA|ASIA)[A-Z\d]{16}\b|\bAIza[\w-]{35}|\beyJ[\w-]{10,200}\.eyJ/,
  /\b(gh[pousr]_|github_pat_|glpat-|xox[abeprs]-|sk-|[rs]k_live_|npm_|hf_|pypi-)[\w-]{20}/,
];

const loginInUrl = /:\/\/[^\s/:@]{0,100}:[^\s/@$<{]{3,200}@|\bBearer [\w.-]{12}/;

/** Any value counts after a word of the first kind. After `key`, which names much else, it must be long and have a digit. */
const settingForms = [
  {
    word: '(passw(or)?d|passphrase|[_.-](pass|pwd)\\b|\\bpwd\\b|secret|token|(api|access|private)[_-]?key)',
    value: '[^\\s"\'$<{]{4}',
  },
  {word: '(key|auth|credentials?)', value: '(?=[\\w+/=.-]{0,60}\\d)[\\w+/=.-]{16}'},
];

/** `between` is what joins a setting's name to its value. */
function settingsWith(between: string): RegExp[] {
  return settingForms.map(({word, value}) => new RegExp(`${word}[\\w-]{0,30}${between}${value}`, 'i'));
}

/** As in `"token": "…"`, `'password' => '…'` and `define('DB_PASSWORD', '…')`. */
const quotedSettings = settingsWith(`(["']?[ \\t]{0,8}(:|=>?|:=)|["'],)[ \\t]{0,8}["']`);
/** As in `DB_PASS=…`, `token: …` and `<password>…`. In source code, such a value is an expression. */
const bareSettings = settingsWith('[ \\t]{0,8}[:=>][ \\t]{0,8}');

export function hasSecretName(name: Name): boolean {
  const base = name.slice(name.lastIndexOf('/') + 1);
  if (sourceCode.test(base) || template.test(base)) return false;
  return secretFolder.test(name) || secretNames.some(pattern => pattern.test(base));
}

/** A key or a token, by its own form. */
export function holdsKey(text: string): boolean {
  return keyForms.some(pattern => pattern.test(text));
}

/** A password or the like, by what it is called. */
export function holdsLogin(name: Name, text: string): boolean {
  return [loginInUrl, ...quotedSettings, ...(sourceCode.test(name) ? [] : bareSettings)].some(pattern =>
    pattern.test(text),
  );
}
