import fs from 'node:fs';
import path from 'node:path';
import {startDesk} from './desk.js';
import {untilPublished} from './scenes.js';

/** A desk whose [alerts] are as given, before anything starts. `logged` lists what a command that logs has got. */
export const startWithAlerts = async (t, settings, options) => {
  const desk = await startDesk(t, options);
  desk.write(path.join(desk.ainbHome, 'config.toml'), `[alerts]\n${settings}\n`);
  const log = path.join(desk.home, 'alerts');
  const logged = () =>
    fs.existsSync(log)
      ? fs
          .readFileSync(log, 'utf8')
          .split('\n')
          .slice(0, -1)
          .map(line => JSON.parse(line))
      : [];
  const attach = async config => {
    const tmux = await desk.startTmux({config});
    await untilPublished(tmux);
    return {tmux, screen: await tmux.attach()};
  };
  return {desk, logged, attach};
};

export const logging = "desktop = false\ncommand = 'cat >>~/alerts'";
export const hostile = '-x <b>&amp; \\n $(touch ~/pwned) #(touch ~/pwned) %s; \x1b]0;x\x07';
export const spelled = '-x <b>&amp; \\n $(touch ~/pwned) #(touch ~/pwned) %s; ^[]0;x^G';
