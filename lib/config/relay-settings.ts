import * as v from 'valibot';

/** Names go into keys and into the arguments of ssh, so they hold no separator, and cannot pass for an option. */
export const relayName = /^[a-z\d][a-z\d_-]{0,62}$/;

/** The nearest that a host's name can be to one of those. */
export function toRelayName(text: string): string {
  const name = text.toLowerCase().replace(/[^a-z\d_]+/g, '-');
  return name.replace(/^[-_]+|-$/g, '').slice(0, 60) || 'machine';
}

const nameForm = 'a name of lower-case letters, digits and dashes, such as "laptop"';
const urlForm = 'an address such as "redis://USER@HOST:6379", or "rediss://…" for TLS';
const addressesForm = 'a list of addresses on this machine, such as ["s/reviewer", "p/shop"]';
const commandForm = 'a program and its arguments, such as ["ssh", "-t", "{machine}", "ainb jump --attach {session}"]';
const beatForm = 'a number from 0.1 to 60';

const name = v.pipe(
  v.string(nameForm),
  v.check(text => text === '' || relayName.test(text), nameForm),
);
const file = v.pipe(v.string('a path in quotes'), v.regex(/^(~?\/.+)?$/, 'a path that starts with / or ~/'));

function isRedisUrl(text: string): boolean {
  return /^rediss?:\/\/[^\s/]+(\/\d*)?$/.test(text) && URL.canParse(text);
}

/** `[relay]`. Each message says what the key takes, and never repeats the value, which may hold a password. */
export const relaySettings = v.object({
  url: v.optional(
    v.pipe(
      v.string(urlForm),
      v.check(text => text === '' || isRedisUrl(text), urlForm),
    ),
    '',
  ),
  machine: v.optional(name, ''),
  owner: v.optional(name, ''),
  password_file: v.optional(file, ''),
  ca_file: v.optional(file, ''),
  public: v.optional(
    v.array(
      v.pipe(v.string(addressesForm), v.regex(/^([spr]\/)?[\p{L}\p{N}_.-]{1,80}$/u, addressesForm)),
      addressesForm,
    ),
    [],
  ),
  connect: v.optional(
    v.pipe(
      v.array(v.string(commandForm), commandForm),
      v.check(([program]) => !!program && !program.includes('{'), commandForm),
    ),
    ['ssh', '-t', '{machine}', '~/.agents-in-a-box/bin/ainb jump --attach {session}'],
  ),
  heartbeat_secs: v.optional(v.pipe(v.number(beatForm), v.minValue(0.1, beatForm), v.maxValue(60, beatForm)), 5),
});

export type RelaySettings = v.InferOutput<typeof relaySettings>;
