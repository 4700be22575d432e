import {createCompletion} from './completion';
import {count} from './count';
import {daemon} from './daemon';
import {demo} from './demo';
import {doctor} from './doctor';
import {history} from './history';
import {inbox} from './inbox';
import {install, uninstall} from './install';
import {back, jump, next} from './jump';
import {list} from './list';
import {mail} from './mail';
import {dismiss, read, snooze} from './mark';
import {mcp} from './mcp';
import {notify, run} from './notify';
import {sessions} from './sessions';
import {setup} from './setup';
import type {Command, CommandGroup} from './support/command';
import {watch} from './watch';

export const commands: (Command | CommandGroup)[] = [
  setup,
  demo,
  install,
  uninstall,
  inbox,
  count,
  list,
  sessions,
  history,
  jump,
  next,
  back,
  read,
  dismiss,
  snooze,
  notify,
  run,
  watch,
  mail,
  mcp,
  daemon,
  doctor,
  createCompletion(() => commands),
];
