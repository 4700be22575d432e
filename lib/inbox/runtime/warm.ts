// The warm process: it draws popups on their own terminals, which spares each a start of Node. The daemon sends it
// one JSON line for each popup. Being a process of its own, no fault in it can stop ingest.
import {messageOf} from '../../basics/errors';
import {openReply} from '../../protocol/pipes';
import {splitLines} from '../../system/lines';
import {log} from '../../system/log';
import {borrowTerminal} from '../terminal/borrow';
import {loadKit} from '../terminal/kit';
import {writeHandover} from './editor';
import {OpenInbox} from './open-inbox';
import {reconnect} from './reconnect';

const open = new Set<OpenInbox>();

function reportLoad(): void {
  process.stdout.write(`${open.size}\n`);
}

/**
 * Times use the popup's zone, which may not be the daemon's. A process has one zone, so this fails while a popup in
 * another zone is open. Setting TZ also makes Node reread the machine's zone.
 */
function adoptTimeZone(zone: string | undefined): boolean {
  if (open.size > 0 && zone !== process.env.TZ) return false;
  if (zone === undefined) delete process.env.TZ;
  else process.env.TZ = zone;
  return true;
}

/** tmux/popup.sh waits on the reply pipe. Unless it reads "done", it runs the inbox itself. */
async function serve([
  reply = '',
  terminal = '',
  socket = '',
  client = '',
  ascii,
  noColour,
  zone = '',
]: string[]): Promise<void> {
  const pipe = openReply(reply);
  if (!pipe) return;
  if (!adoptTimeZone(zone === '' ? undefined : zone.slice(1))) return pipe.send('cold').then(pipe.close);
  let streams: ReturnType<typeof borrowTerminal> | undefined;
  let inbox: OpenInbox | undefined;
  let outcome = 'done';
  try {
    streams = borrowTerminal(terminal);
    const caller = {client, socket, pane: ''};
    inbox = new OpenInbox({
      streams,
      caller,
      isPopup: true,
      isAscii: ascii === '1',
      hasColour: !noColour,
      connect: reconnect,
      handOver(state, outing) {
        outcome = `edit ${writeHandover(state, outing)}`;
      },
    });
    open.add(inbox);
    reportLoad();
    void pipe.send('ok');
    await inbox.ended;
    streams.release();
    await pipe.send(outcome);
  } catch (error) {
    log(`the warm inbox failed: ${messageOf(error)}`);
    streams?.release();
    await pipe.send('cold');
  } finally {
    if (inbox) open.delete(inbox);
    pipe.close();
  }
}

process.title = 'ainb-inbox';
loadKit();
// Without the daemon, this process exits when its last popup closes.
process.stdout.on('error', () => {});
const lines = splitLines(65_536, {
  onLine: line => void serve(JSON.parse(line.toString())).then(reportLoad),
  onTooLong: () => {},
});
process.stdin.on('data', lines.push);
