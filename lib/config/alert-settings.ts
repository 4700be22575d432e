import * as v from 'valibot';
import {amount, flag} from './setting-types';

const topicAddress = "a topic's address, such as https://ntfy.sh/my-topic";
/** TOML has `inf`, which JSON cannot carry to a host. */
const longestWaitSecs: number = 1e9;
const tokenForm = 'an access token in quotes, such as "tk_abc123"';
const token = v.optional(v.pipe(v.string(tokenForm), v.trim(), v.regex(/^[!-~]*$/, tokenForm)), '');

/** The keys that say how to reach the phone. */
export const phoneSettings = v.object({
  ntfy_url: v.optional(
    v.pipe(v.string(topicAddress), v.regex(/^(https?:\/\/[^\s/@]+\/(\S+\/)?[\w-]{1,64}\/?)?$/, topicAddress)),
    '',
  ),
  ntfy_token: token,
  ntfy_text: v.optional(v.picklist(['private', 'always', 'never'], '"private", "always" or "never"'), 'private'),
  ntfy_after_secs: v.optional(v.pipe(amount, v.toMaxValue(longestWaitSecs)), 300),
  ntfy_answers: v.optional(flag, false),
});

export type PhoneSettings = v.InferOutput<typeof phoneSettings>;

/** `[alerts]`. Each message says what the key takes. */
export const alertSettings = v.object({
  desktop: v.optional(flag, true),
  tmux: v.optional(flag, false),
  terminal: v.optional(v.union([flag, v.picklist(['osc9', 'osc777'])], 'true, false, "osc9" or "osc777"'), false),
  bell: v.optional(flag, false),
  command: v.optional(v.string('a shell command in quotes'), ''),
  ...phoneSettings.entries,
  ntfy_host_token: token,
});
