// Brings a server's windows in line with whether its sidebar is shown.
import {attempt} from '../../system/log';
import {runTmux, type Server, type TmuxCommand} from '../run';
import {formatLayout} from './layout';
import {planWindow, wasClosed} from './plan';
import {readSidebar, type SidebarState, shownOption, type Window} from './read';
import {addSaveHook, removeSaveHook} from './save-hook';

/** A window that keeps changing is left to the hook that its next change runs. */
const mostRounds = 4;

function toScript(commands: TmuxCommand[]): string {
  return commands.map(words => words.map(word => `'${word.replaceAll("'", `'\\''`)}'`).join(' ')).join(' ; ');
}

/** tmux runs the commands as one, and only if the window is still as it was read. A layout starts with its checksum. */
function ifUnchanged({id, layout, isZoomed}: Window, commands: TmuxCommand[]): TmuxCommand {
  const pattern = `${id}:${+isZoomed}:${formatLayout(layout).slice(0, 4)}*`;
  const test = `#{m:${pattern},#{window_id}:#{window_zoomed_flag}:#{window_layout}}`;
  return ['if-shell', '-F', '-t', id, test, toScript(commands)];
}

/** tmux itself flips the option, so two presses at once make two changes. */
export async function switchSidebar(server: Server, to: 'other' | 'hidden'): Promise<void> {
  await runTmux(server, ['set-option', '-gF', shownOption, to === 'hidden' ? '0' : `#{?${shownOption},0,1}`]);
}

/** Returns the server's state afterwards. Two calls for one server must not overlap. */
export async function arrangeSidebar(server: Server): Promise<SidebarState> {
  for (let round = 0; ; round++) {
    const state = await readSidebar(server);
    // To close one of its panes hides the sidebar. So a pane that cannot start is not made again and again.
    if (state.settings.isShown && state.windows.some(wasClosed)) {
      await switchSidebar(server, 'hidden');
      state.settings.isShown = false;
    }
    const {settings, windows} = state;
    if (settings.isShown !== settings.hasSaveHook)
      await runTmux(server, ...(settings.isShown ? addSaveHook : removeSaveHook));
    const steps = windows
      .toSorted((a, b) => +b.isViewed - +a.isViewed)
      .flatMap(window => {
        const commands = planWindow(window, settings);
        return commands.length > 0 ? [ifUnchanged(window, commands)] : [];
      });
    if (steps.length === 0 || round === mostRounds) return state;
    for (const step of steps) await attempt('arranging the sidebar', () => runTmux(server, step));
  }
}
