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

const secretWord = '(passw(or)?d|passphrase|secret|token|(api|access|private)[_-]?key)';
const loginInUrl = /:\/\/[^\s/:@]{1,100}:[^\s/@$<{]{3,200}@/;
const quotedSetting = new RegExp(`${secretWord}\\w{0,30}["']?[ \\t]{0,8}[:=][ \\t]{0,8}["'][^\\s"'$<{]{8}`, 'i');
/** In source code, what follows the sign without quotes is an expression. */
const bareSetting = new RegExp(
  `${secretWord}\\w{0,30}[ \\t]{0,8}[:=][ \\t]{0,8}[^\\s"'$<{]{4}|\\bBearer [\\w.-]{12}`,
  'i',
);

export function hasSecretName(name: Name): boolean {
  const base = name.slice(name.lastIndexOf('/') + 1);
  if (sourceCode.test(base) || template.test(base)) return false;
  return secretFolder.test(name) || secretNames.some(pattern => pattern.test(base));
}

/** What a tracked file holds is mostly in the repository already, so there only a key's own form counts. */
export function holdsSecret(name: Name, text: string, isTracked: boolean): boolean {
  const settings = isTracked ? [] : [loginInUrl, quotedSetting, ...(sourceCode.test(name) ? [] : [bareSetting])];
  return [...keyForms, ...settings].some(pattern => pattern.test(text));
}
