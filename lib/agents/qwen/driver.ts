// A permission is answered through its waiting hook. A prompt goes to the file that Qwen was told to watch, if any.
import fs from 'node:fs';
import path from 'node:path';
import type {Session} from '../../core/session';
import {makePrivateFolder} from '../../system/files';
import {paths} from '../../system/paths';
import type {AgentDriver, DriverContext, MailReceipt} from '../agent';
import {flagValue} from '../programs';
import {canSendMail, dropOldTokens, keepToken, sendMail} from './peers';
import {followStatus} from './status';

export const inputFlag = '--input-file';

const inputs = path.join(paths.home, 'qwen-input');
const keptMs = 7 * 86_400_000;

/** These files hold prompts, so old ones go. Qwen finds one again that is made anew. */
export function newInputFile(startId: string): string {
  makePrivateFolder(inputs);
  for (const old of fs.readdirSync(inputs).map(name => path.join(inputs, name)))
    if (Date.now() - fs.statSync(old).mtimeMs > keptMs) fs.rmSync(old);
  const file = path.join(inputs, startId);
  fs.writeFileSync(file, '');
  return file;
}

function inputFileOf({launch: {flags}, place}: Session): string {
  const file = !place.sandbox && flagValue(flags, inputFlag);
  return file ? path.resolve(place.cwd, file) : '';
}

export function createQwenDriver({waitingHooks}: DriverContext): AgentDriver {
  let live: Session[] = [];
  /** The keys of the sessions that did not take their mail. None is tried again before its next hook. */
  const declined = new Set<string>();
  const status = followStatus();
  return {
    ...status,
    follow(sessions) {
      // Qwen exits some time after its session has ended.
      dropOldTokens();
      live = sessions;
      status.follow(sessions);
    },
    noteOrigin(session, origin) {
      keepToken(session, origin);
      declined.delete(session.key);
    },
    canSendMail: session => !declined.has(session.key) && canSendMail(session),
    async sendMail(session, text) {
      const isTaken = await sendMail(session, text).catch((): MailReceipt => () => false);
      if (!isTaken()) declined.add(session.key);
      return isTaken;
    },
    answerObstacle(_, {id, kind}) {
      if (kind !== 'permission') return 'Qwen Code takes this answer only in its pane';
      return waitingHooks.has(id) ? '' : 'Its dialog has opened, so it must be answered in the pane';
    },
    answer(_, {id}, decision) {
      const verdict =
        decision.kind === 'deny'
          ? {behavior: 'deny', message: decision.reason || 'The user denied this.'}
          : {behavior: 'allow'};
      return waitingHooks.reply(id, {hookSpecificOutput: {hookEventName: 'PermissionRequest', decision: verdict}});
    },
    canPrompt(session) {
      const file = inputFileOf(session);
      const pid = session.place.processes[0]?.pid;
      // Two that watch one file would both take the prompt.
      return file !== '' && !live.some(other => other.place.processes[0]?.pid !== pid && inputFileOf(other) === file);
    },
    async prompt(session, text) {
      await fs.promises.appendFile(inputFileOf(session), `${JSON.stringify({type: 'submit', text})}\n`);
    },
  };
}
