import type {Leaving, Surroundings} from '../../protocol/data/sidebar';
import type {Snapshot} from '../../protocol/data/snapshot';
import type {Input} from '../model/input';
import {dropWaitingInput, openTerminal} from '../terminal/borrow';
import {openScreen, type Screen} from '../terminal/screen';
import {type Sidebar, untouched} from './state';
import {surround, update} from './update';
import {view} from './view';

type PaneOptions = {
  socket: string;
  terminal: string;
  hasColour: boolean;
  onLeave: (leaving: Leaving) => void;
  onClose: () => void;
};

/** One of the sidebar's panes, drawn on that pane's own terminal. */
export class OpenPane {
  readonly #options: PaneOptions;
  readonly #streams: ReturnType<typeof openTerminal>;
  readonly #screen: Screen;
  #sidebar: Sidebar | null = null;

  constructor(options: PaneOptions) {
    this.#options = options;
    // It was typed while there were no rows to see.
    dropWaitingInput(options.terminal);
    this.#streams = openTerminal(options.terminal);
    const close = (): void => {
      this.#streams.release();
      options.onClose();
    };
    this.#streams.input.on('end', close).on('error', close);
    this.#streams.output.on('error', close);
    this.#screen = openScreen(this.#streams, options.hasColour, input => this.#take(input));
  }

  /** tmux may have cut the last frame down since, so this one is painted whole. */
  place(surroundings: Surroundings, snapshot: Snapshot): void {
    const {socket} = this.#options;
    const first = {...untouched, ...surroundings, isFocused: false, socket, snapshot, now: 0};
    this.#sidebar = surround(this.#sidebar ?? first, surroundings);
    this.#screen.forget();
    this.show(snapshot);
  }

  show(snapshot: Snapshot): void {
    if (this.#sidebar) this.#draw({...this.#sidebar, snapshot, now: Date.now()});
  }

  /** A pane that is out of sight catches up in `place`, once a client shows it. */
  updateAges(): void {
    if (this.#sidebar?.isViewed) this.show(this.#sidebar.snapshot);
  }

  #draw(sidebar: Sidebar): void {
    this.#sidebar = sidebar;
    this.#screen.draw(view(sidebar), sidebar.snapshot.theme);
  }

  #take(input: Input): void {
    if (!this.#sidebar) return;
    const {sidebar, leaving} = update(this.#sidebar, input);
    if (leaving) this.#options.onLeave(leaving);
    this.#draw(sidebar);
  }
}
