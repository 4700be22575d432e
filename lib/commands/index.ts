import type {Command, CommandGroup} from './support/command';

/** By name, in the order of the help. */
const loaders: Record<string, () => Promise<Command | CommandGroup>> = {
  setup: async () => (await import('./setup')).setup,
  demo: async () => (await import('./demo')).demo,
  install: async () => (await import('./install')).install,
  uninstall: async () => (await import('./install')).uninstall,
  inbox: async () => (await import('./inbox')).inbox,
  sidebar: async () => (await import('./sidebar')).sidebar,
  count: async () => (await import('./count')).count,
  list: async () => (await import('./list')).list,
  sessions: async () => (await import('./sessions')).sessions,
  history: async () => (await import('./history')).history,
  jump: async () => (await import('./jump')).jump,
  next: async () => (await import('./jump')).next,
  back: async () => (await import('./jump')).back,
  new: async () => (await import('./new')).startNew,
  fork: async () => (await import('./forks')).fork,
  race: async () => (await import('./forks')).race,
  prompt: async () => (await import('./prompt')).prompt,
  wait: async () => (await import('./wait')).wait,
  last: async () => (await import('./last')).last,
  turns: async () => (await import('./turns')).turns,
  diff: async () => (await import('./turns')).diff,
  revert: async () => (await import('./turns')).revert,
  interrupt: async () => (await import('./interrupt')).interrupt,
  rename: async () => (await import('./labels')).rename,
  pin: async () => (await import('./labels')).pin,
  unpin: async () => (await import('./labels')).unpin,
  check: async () => (await import('./landing')).check,
  merge: async () => (await import('./landing')).merge,
  pr: async () => (await import('./landing')).pr,
  finish: async () => (await import('./finish')).finish,
  archive: async () => (await import('./archive')).archive,
  restore: async () => (await import('./restore')).restore,
  read: async () => (await import('./mark')).read,
  dismiss: async () => (await import('./mark')).dismiss,
  snooze: async () => (await import('./mark')).snooze,
  notify: async () => (await import('./notify')).notify,
  run: async () => (await import('./notify')).run,
  watch: async () => (await import('./watch')).watch,
  mail: async () => (await import('./mail')).mail,
  mcp: async () => (await import('./mcp')).mcp,
  machine: async () => (await import('./machine')).machine,
  link: async () => (await import('./link')).link,
  job: async () => (await import('./landing')).job,
  daemon: async () => (await import('./daemon')).daemon,
  alerts: async () => (await import('./alerts')).alerts,
  doctor: async () => (await import('./doctor')).doctor,
  completion: async () => (await import('./completion')).createCompletion(loadCommands),
};

/** Loading every command takes longer than running most. So if `name` is a command's, only that one is loaded. */
export function loadCommands(name = ''): Promise<(Command | CommandGroup)[]> {
  const wanted = Object.entries(loaders).filter(([each]) => each === name || !Object.hasOwn(loaders, name));
  return Promise.all(wanted.map(([, load]) => load()));
}
