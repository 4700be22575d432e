import type {Client, Pane} from '../core/panes';
import {realFolder} from '../system/files';
import {runTmux, type Server} from './run';
import {isSidebarFormat} from './sidebar/read';

/** One server at one moment. */
export type ServerSnapshot = {
  /** The sidebar's panes are not among these, so that nothing takes one for an agent's. */
  panes: Pane[];
  sidebars: Pane[];
  clients: Client[];
  /** By pane id: the machine that a jump has connected it to. */
  machinePanes: Map<string, string>;
  /** `SSH_AUTH_SOCK` in the environment of each session, which tmux updates when a client attaches. */
  sshAgents: string[];
  /** What is published now: `@ainb_state` by window id, and the counts. */
  windowStates: Map<string, string>;
  published: string;
  /** `@ainb_home`: the state folder that it serves. */
  owner: string;
  /** A `set-hook -g` of the user's has replaced one of the plugin's hooks. */
  lacksHooks: boolean;
  /** It has loaded this release's hooks, and has them all. */
  hasHooks: boolean;
};

const paneFields = [
  'pid',
  'start_time',
  'pane_id',
  'pane_pid',
  'pane_index',
  'pane_current_path',
  'pane_title',
  'pane_current_command',
  'pane_tty',
  'window_id',
  'window_index',
  'window_name',
  'automatic-rename',
  'window_panes',
  'session_id',
  'session_name',
  'session_last_attached',
  '@ainb_state',
  '@ainb_counts',
  '@ainb_hook_count',
  '@ainb_home',
  '@ainb_machine',
  'SSH_AUTH_SOCK',
  isSidebarFormat,
] as const;

const clientFields = [
  'pid',
  'client_name',
  'client_pid',
  'client_control_mode',
  'client_termname',
  'client_created',
  'client_activity',
  'client_flags',
  'client_prefix',
  'session_id',
  'window_id',
  'pane_id',
  '@ainb_key_at',
] as const;

// Paths and titles may hold any character, and tmux versions escape control characters differently.
const token = Math.random().toString(36).slice(2);
const separator = `<${token}>`;

/** As tmux/hooks.conf sets them. */
const ourHook = /^[a-z-]+\[462\]/gm;

function formatFor(kind: string, fields: readonly string[]): string {
  return [`<${token}:${kind}>`, ...fields.map(field => `#{${field}}`), ''].join(separator);
}

function parseRecords<Field extends string>(
  output: string,
  kind: string,
  fields: readonly Field[],
): Record<Field, string>[] {
  return output
    .split(`<${token}:${kind}>${separator}`)
    .slice(1)
    .map(record => {
      const values = record.split(separator);
      return Object.fromEntries(fields.map((field, index) => [field, values[index] ?? ''])) as Record<Field, string>;
    });
}

function readPanes(socket: string, records: Record<(typeof paneFields)[number], string>[]): Pane[] {
  const panes = new Map<string, Pane>();
  for (const record of records) {
    const pane = panes.get(record.pane_id) ?? {
      socket,
      serverPid: Number(record.pid),
      serverStartedAt: Number(record.start_time),
      id: record.pane_id,
      pid: Number(record.pane_pid),
      windowId: record.window_id,
      windowName: record['automatic-rename'] === '0' ? record.window_name : '',
      index: Number(record.pane_index),
      siblings: Number(record.window_panes),
      path: realFolder(record.pane_current_path),
      title: record.pane_title,
      command: record.pane_current_command,
      tty: record.pane_tty,
      placements: [],
    };
    pane.placements.push({
      sessionId: record.session_id,
      sessionName: record.session_name,
      windowIndex: Number(record.window_index),
      lastAttached: Number(record.session_last_attached),
    });
    panes.set(pane.id, pane);
  }
  return [...panes.values()];
}

function readClient(socket: string, record: Record<(typeof clientFields)[number], string>): Client {
  return {
    socket,
    name: record.client_name,
    pid: Number(record.client_pid),
    isControl: record.client_control_mode === '1',
    terminal: record.client_termname,
    sessionId: record.session_id,
    windowId: record.window_id,
    pane: {socket, serverPid: Number(record.pid), id: record.pane_id},
    createdAt: Number(record.client_created) * 1000,
    activeAt: Number(record.client_activity) * 1000,
    isFocused: record.client_flags.split(',').includes('focused'),
    isUsingTmux: record.client_prefix === '1' || record['@ainb_key_at'] === record.client_activity,
  };
}

function parseClients(socket: string, output: string): Client[] {
  return parseRecords(output, 'client', clientFields).map(record => readClient(socket, record));
}

/** Costs tmux far less than `readServer`. Null if a pane has come, gone or changed its window since `known`. */
export async function readClients(server: Server, known: ServerSnapshot): Promise<Client[] | null> {
  const output = await runTmux(
    server,
    ['list-panes', '-a', '-F', '#{pid}#{pane_id}#{window_id}'],
    ['list-clients', '-F', formatFor('client', clientFields)],
  );
  const listed = new Set(output.split(`<${token}:`, 1)[0]?.trim().split('\n'));
  const panes = [...known.panes, ...known.sidebars];
  const isSame =
    listed.size === panes.length && panes.every(each => listed.has(each.serverPid + each.id + each.windowId));
  return isSame ? parseClients(server.socket, output) : null;
}

/** Reads all panes and clients in one call. */
export async function readServer(server: Server): Promise<ServerSnapshot> {
  const output = await runTmux(
    server,
    ['list-panes', '-a', '-F', formatFor('pane', paneFields)],
    ['list-clients', '-F', formatFor('client', clientFields)],
    ['show-hooks', '-g'],
    ['show-hooks', '-gw'],
  );
  const records = parseRecords(output, 'pane', paneFields);
  const lacksHooks = new Set(output.match(ourHook)).size < Number(records[0]?.['@ainb_hook_count'] ?? 0);
  const sidebars = readPanes(
    server.socket,
    records.filter(record => record[isSidebarFormat] === '1'),
  );
  const panes = readPanes(
    server.socket,
    records.filter(record => record[isSidebarFormat] !== '1'),
  );
  for (const pane of panes) pane.siblings -= sidebars.filter(({windowId}) => windowId === pane.windowId).length;
  return {
    panes,
    sidebars,
    clients: parseClients(server.socket, output),
    machinePanes: new Map(records.flatMap(({pane_id, '@ainb_machine': name}) => (name ? [[pane_id, name]] : []))),
    sshAgents: [...new Set(records.map(record => record.SSH_AUTH_SOCK))].filter(Boolean),
    windowStates: new Map(records.map(record => [record.window_id, record['@ainb_state']])),
    published: records[0]?.['@ainb_counts'] ?? '',
    owner: records[0]?.['@ainb_home'] ?? '',
    lacksHooks,
    hasHooks: !lacksHooks && /^pane-title-changed\[462\]/m.test(output),
  };
}
