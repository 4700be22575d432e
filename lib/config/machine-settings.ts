import * as v from 'valibot';

const hostForm = 'a host as ssh takes it, such as "dev@box"';
const commandForm = 'a program and its arguments, such as ["docker", "exec", "-i", "box", "sh", "-c"]';
const forwardForm = 'a list of any of "agent", "ports", "x11" and "kerberos"';

const forwardings = ['agent', 'ports', 'x11', 'kerberos'] as const;

export type Forwarding = (typeof forwardings)[number];

/** It cannot pass for an option. */
export const sshHost = /^[^\s\p{Cc}-][^\s\p{Cc}]*$/u;

const command = v.optional(
  v.pipe(
    v.array(v.string(commandForm), commandForm),
    v.check(([program]) => program !== '', commandForm),
  ),
  [],
);

/** `[machines.NAME]`. Each message says what the key takes. */
export const machineSettings = v.object({
  ssh: v.optional(
    v.pipe(
      v.string(hostForm),
      v.check(host => host === '' || sshHost.test(host), hostForm),
    ),
    '',
  ),
  command,
  connect: command,
  forward: v.optional(v.array(v.picklist(forwardings, forwardForm), forwardForm), []),
});

export type MachineSettings = v.InferOutput<typeof machineSettings>;
