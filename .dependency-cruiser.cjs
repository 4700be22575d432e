// Each folder of lib/ may import only the folders listed for it. docs/architecture.md says what each is for.
const mayImport = {
  core: [],
  system: ['core'],
  build: ['core', 'system'],
  hosts: ['core', 'system'],
  store: ['core', 'system'],
  tmux: ['core', 'system'],
  protocol: ['core', 'system'],
  install: ['core', 'system', 'hosts'],
  inbox: ['core'],
  terminal: ['core', 'inbox'],
  tracker: ['core', 'system', 'hosts', 'store', 'tmux'],
  ingest: ['core', 'system', 'hosts', 'store', 'protocol', 'tracker'],
  steering: ['core', 'system', 'hosts', 'store', 'protocol', 'ingest'],
  alerts: ['core', 'system', 'tmux'],
  mail: ['core', 'system', 'store'],
  relay: ['core', 'system', 'store'],
};

module.exports = {
  forbidden: [
    ...Object.entries(mayImport).map(([folder, allowed]) => ({
      name: `${folder}-imports`,
      severity: 'error',
      from: {path: `^lib/${folder}/`},
      to: {path: '^lib/', pathNot: `^lib/(${[folder, ...allowed].join('|')})/`},
    })),
    {
      name: 'daemon-imports',
      severity: 'error',
      from: {path: '^lib/daemon/'},
      to: {path: '^lib/(commands|inbox|terminal)/'},
    },
    {name: 'core-stands-alone', severity: 'error', from: {path: '^lib/core/'}, to: {pathNot: '^lib/core/'}},
    {name: 'inbox-does-no-io', severity: 'error', from: {path: '^lib/inbox/'}, to: {dependencyTypes: ['core']}},
    {
      name: 'no-cycles',
      severity: 'error',
      from: {},
      to: {circular: true, viaOnly: {dependencyTypesNot: ['type-only', 'dynamic-import']}},
    },
  ],
  options: {doNotFollow: {path: 'node_modules'}, tsPreCompilationDeps: true, tsConfig: {fileName: 'tsconfig.json'}},
};
