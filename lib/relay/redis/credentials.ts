import fs from 'node:fs';
import {codeOf, Problem} from '../../basics/errors';
import type {RelaySettings} from '../../config/relay-settings';
import {expandHome} from '../../system/paths';
import {environmentPassword} from './password';

export type Credentials = {
  host: string;
  port: number;
  database: number;
  isTls: boolean;
  ca: string | undefined;
  username: string;
  password: string;
};

function readFile(settings: RelaySettings, key: 'password_file' | 'ca_file'): string | undefined {
  if (settings[key] === '') return undefined;
  try {
    return fs.readFileSync(expandHome(settings[key]), 'utf8');
  } catch (error) {
    throw new Problem(`${settings[key]} cannot be read (${codeOf(error)})`, `Fix the file, or relay.${key}.`);
  }
}

/** Read for every attempt, so that a corrected file needs no restart. */
export function readCredentials(settings: RelaySettings): Credentials {
  const url = new URL(settings.url);
  const isTls = url.protocol === 'rediss:';
  if (settings.ca_file !== '' && !isTls)
    throw new Problem('relay.ca_file is set, but relay.url does not use TLS', 'Start the url with rediss://.');
  return {
    host: url.hostname.replace(/^\[|\]$/g, ''),
    port: Number(url.port || 6379),
    database: Number(url.pathname.slice(1)),
    isTls,
    ca: readFile(settings, 'ca_file'),
    username: decodeURIComponent(url.username),
    password: environmentPassword || readFile(settings, 'password_file')?.trim() || decodeURIComponent(url.password),
  };
}

/** The server, without its user or password. */
export function describeServer({url}: RelaySettings): string {
  const {protocol, host} = new URL(url);
  return `${protocol}//${host}`;
}
