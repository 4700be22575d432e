import fs from 'node:fs';
import path from 'node:path';
import {parse, stringify} from 'smol-toml';
import {startResponsesModel} from '../models/responses.js';
import {DUMMY_KEY, prepareCli, requireLoopbackOnly} from './prepare.js';
import {shareUnpacked} from './unpacked.js';

const cli = {
  name: 'codex',
  shellCall: cmd => ['exec_command', {cmd, sandbox_permissions: 'require_escalated', justification: `Run ${cmd}?`}],
  quit: '/quit',
  process: /^\S*\/vendor\/\S*\/codex\b/,
  // The input box shows long before the session exists, and before the question about hooks.
  ready: /─\n\s*mock-model/,
  busy: 'esc to interrupt',
  draft: /─\n›(.*(?:\n[^─].*)*)\n─/,
  dialog: /Would you like to [\s\S]*\d\. No/,
  startDialog: {pattern: 'Hooks need review', choice: /› \d\. Trust all/},
};

const buildConfig = (model, sharedDaemon, retries, extra) => ({
  model: 'mock-model',
  model_provider: 'mock',
  approval_policy: 'on-request',
  sandbox_mode: 'read-only',
  check_for_update_on_startup: false,
  analytics: {enabled: false},
  model_providers: {
    mock: {
      name: 'mock',
      base_url: `${model.url}/v1`,
      wire_api: 'responses',
      experimental_bearer_token: DUMMY_KEY,
      ...(!retries && {request_max_retries: 0, stream_max_retries: 0}),
    },
  },
  ...extra,
  features: {plugins: false, daemon_auto_start: sharedDaemon, ...extra.features},
});

const trustFolder = (configFile, cwd) => {
  if (parse(fs.readFileSync(configFile, 'utf8')).projects?.[cwd]) return;
  fs.appendFileSync(configFile, `\n${stringify({projects: {[cwd]: {trust_level: 'trusted'}}})}`);
};

/** `config` is TOML, merged over the defaults. The shared daemon is on unless turned off, as it is for users. */
export const prepareCodex = async (t, desk, {sharedDaemon = true, retries = false, config = '', env = {}} = {}) => {
  requireLoopbackOnly();
  const model = await startResponsesModel(t);
  const folder = env.CODEX_HOME ?? desk.env.CODEX_HOME ?? '.codex';
  const configFile = desk.write(
    `${folder}/config.toml`,
    stringify(buildConfig(model, sharedDaemon, retries, parse(config))),
  );
  const releases = path.resolve(desk.home, folder, 'packages/app-server-daemon/releases');
  const {isLent, keep} = await shareUnpacked('@openai/codex', releases);
  // Codex installs its daemon again unless this link selects a release.
  if (isLent)
    fs.symlinkSync(path.join(releases, fs.readdirSync(releases).sort().at(-1)), path.join(releases, '../current'));
  return prepareCli(desk, cli, {model, env, afterStart: keep, trust: cwd => trustFolder(configFile, cwd)});
};
