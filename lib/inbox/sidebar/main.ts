// The process that draws every pane of the sidebar. It knows only what the daemon sends it, and ends with the daemon.
// Each pane's script then sees its pipe close, and clears the rows.
import {messageOf} from '../../basics/errors';
import type {FromSidebar, ToSidebar} from '../../protocol/data/sidebar';
import type {Snapshot} from '../../protocol/data/snapshot';
import {openReply} from '../../protocol/pipes';
import {splitLines} from '../../system/lines';
import {log} from '../../system/log';
import {OpenPane} from './open-pane';

/** Ages are in whole minutes. */
const agesEveryMs = 30_000;
const doubleClickMs = 500;

/** By the server's socket and the pane's id. */
const panes = new Map<string, OpenPane>();
let snapshot: Snapshot | null = null;
let lastJumpAt = 0;

function tell(message: FromSidebar): void {
  process.stdout.write(`${JSON.stringify(message)}\n`);
}

function open({reply, socket, pane, terminal, hasColour}: Extract<ToSidebar, {push: 'pane'}>): void {
  const pipe = openReply(reply);
  if (!pipe) return;
  const name = `${socket} ${pane}`;
  try {
    const opened = new OpenPane({
      socket,
      terminal,
      hasColour,
      onLeave({row, key}) {
        // The first click may have reordered the rows, so the second only gives the focus back.
        const isSecondClick = key === '' && Date.now() - lastJumpAt < doubleClickMs;
        if (row !== '') lastJumpAt = Date.now();
        tell({socket, pane, key, row: isSecondClick ? '' : row});
      },
      onClose() {
        pipe.close();
        if (panes.get(name) === opened && panes.delete(name)) tell({panes: panes.size, isAnswer: false});
      },
    });
    panes.set(name, opened);
    void pipe.send('ok');
  } catch (error) {
    log(`the sidebar cannot draw on ${terminal}: ${messageOf(error)}`);
    pipe.close();
  }
}

function take(message: ToSidebar): void {
  if (message.push === 'pane') open(message);
  else if (message.push === 'snapshot') {
    snapshot = message.snapshot;
    for (const pane of panes.values()) pane.show(snapshot);
  } else
    for (const [id, surroundings] of Object.entries(message.byPane))
      if (snapshot) panes.get(`${message.socket} ${id}`)?.place(surroundings, snapshot);
}

process.title = 'ainb-sidebar';
process.on('uncaughtExceptionMonitor', error => log(`the sidebar failed: ${error.stack}`));
setInterval(() => {
  for (const pane of panes.values()) pane.updateAges();
}, agesEveryMs);
const lines = splitLines(Number.POSITIVE_INFINITY, {
  onLine(line) {
    take(JSON.parse(line.toString()));
    tell({panes: panes.size, isAnswer: true});
  },
  onTooLong: () => {},
});
process.stdin.on('data', lines.push).on('end', () => process.exit(0));
