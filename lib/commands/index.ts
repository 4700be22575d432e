import {count} from './count';
import {daemon} from './daemon';
import {demo} from './demo';
import {history} from './history';
import {inbox} from './inbox';
import {install, uninstall} from './install';
import {back, jump, next} from './jump';
import {list} from './list';
import {mail} from './mail';
import {dismiss, read, snooze} from './mark';
import {mcp} from './mcp';
import {sessions} from './sessions';
import {setup} from './setup';
import type {Command, Group} from './support/command';

export const commands: (Command | Group)[] = [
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
  mail,
  mcp,
  daemon,
];
