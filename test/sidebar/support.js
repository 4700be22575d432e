import {until} from '../support/poll.js';
import {listDescendants} from '../support/processes.js';

export const footer = 'prefix+I inbox';

const isSidebar = '#{m:*sidebar-pane.sh,#{pane_start_command}}';

/** The ids of the sidebar's panes, in one window or in all. */
export const sidebarsIn = async (tmux, window) => {
  const ids = await tmux.run('list-panes', ...(window ? ['-t', window] : ['-a']), '-f', isSidebar, '-F', '#{pane_id}');
  return [...new Set(ids.split('\n').filter(Boolean))];
};

export const layoutOf = (tmux, window = 'main:') => tmux.format('#{window_layout}', window);

export const show = async ({tmux, screen}) => {
  screen.prefix('b');
  await screen.until(footer);
  return (await sidebarsIn(tmux, await screen.pane()))[0];
};

export const untilHidden = tmux =>
  until(async () => (await tmux.run('list-panes', '-a', '-F', `#{?${isSidebar},1,}#{@ainb_sidebar_memory}`)) === '');

export const hide = ({tmux, screen}) => {
  screen.prefix('b');
  return untilHidden(tmux);
};

export const focus = async ({screen}) => {
  screen.prefix('Right');
  await screen.until('enter jump');
};

export const drawers = desk =>
  listDescendants(desk.daemonPid()).flatMap(({pid, command}) => (command.startsWith('ainb-sidebar') ? pid : []));
