// Each folder of lib/ may import only the folders listed for it. docs/architecture.md says what each is for.
const pure = ['basics', 'core', 'protocol/data'];
const base = [...pure, 'system', 'config'];
const belowSessions = [...base, 'agents', 'store', 'protocol', 'tmux', 'git', 'shell'];
const mayImport = {
  basics: [],
  core: ['basics'],
  system: ['basics', 'core'],
  config: ['basics', 'core', 'system'],
  build: base,
  agents: base,
  store: base,
  tmux: base,
  git: base,
  shell: [...base, 'agents', 'tmux'],
  archive: [...base, 'git'],
  protocol: base,
  sessions: belowSessions,
  ingest: [...belowSessions, 'sessions'],
  control: [...belowSessions, 'sessions'],
  reports: [...belowSessions, 'sessions'],
  changes: [...belowSessions, 'sessions'],
  turns: [...belowSessions, 'sessions', 'changes'],
  alerts: [...belowSessions, 'sessions'],
  mail: [...belowSessions, 'sessions', 'control'],
  relay: [...belowSessions, 'sessions', 'ingest', 'control', 'mail'],
  lifecycle: [...belowSessions, 'sessions', 'control', 'changes', 'turns', 'mail', 'archive'],
  landing: [...belowSessions, 'sessions', 'changes'],
  daemon: [
    ...belowSessions,
    'sessions',
    'ingest',
    'control',
    'reports',
    'changes',
    'turns',
    'alerts',
    'mail',
    'relay',
    'archive',
    'lifecycle',
    'landing',
  ],
  install: [...base, 'agents'],
  inbox: [...base, 'protocol', 'install'],
  doctor: [...base, 'agents', 'store', 'protocol', 'ingest', 'install'],
  demo: [...base, 'protocol', 'tmux'],
};

const pureFiles = `^lib/((${pure.join('|')})/|config/(inbox-keys|themes)\\.ts$)`;
const pureInbox = '^lib/inbox/(model/|view/|sidebar/(state|list|update|view)\\.ts$)';
const requests = '^lib/protocol/messages\\.ts$';

module.exports = {
  forbidden: [
    ...Object.entries(mayImport).map(([folder, allowed]) => ({
      name: `${folder}-imports`,
      severity: 'error',
      from: {path: `^lib/${folder}/`},
      to: {path: '^lib/', pathNot: `^lib/(${[folder, ...allowed].join('|')})/`},
    })),
    {name: 'pure-folders-stand-alone', severity: 'error', from: {path: pureFiles}, to: {pathNot: pureFiles}},
    // vm only puts a time limit on the markdown parser.
    {
      name: 'inbox-does-no-io',
      severity: 'error',
      from: {path: pureInbox},
      to: {dependencyTypes: ['core'], pathNot: '^(node:)?vm$'},
    },
    {
      name: 'inbox-model-and-view-imports',
      severity: 'error',
      from: {path: pureInbox},
      to: {path: '^lib/', pathNot: `${pureInbox}|${pureFiles}|${requests}`},
    },
    {
      name: 'inbox-imports-only-the-types-of-requests',
      severity: 'error',
      from: {path: pureInbox},
      to: {path: requests, dependencyTypesNot: ['type-only']},
    },
    {name: 'no-circles', severity: 'error', from: {}, to: {circular: true}},
  ],
  // This makes an import of a type count like any other.
  options: {doNotFollow: {path: 'node_modules'}, tsPreCompilationDeps: true, tsConfig: {fileName: 'tsconfig.json'}},
};
