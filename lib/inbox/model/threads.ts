import {formatAge} from '../../basics/text';
import {ownAgent} from '../../core/entries';
import {type Mail, user} from '../../core/mail';
import {indent, type Line, span, styles, wrap} from '../view/cells';
import {bind} from './binding';
import {keyFor} from './keys';
import {nameOfAddress} from './names';
import {selectedRow, selectedThread} from './selection';
import {createBox, type State, show, type Thread} from './state';

/** `mails` and the threads are newest first. */
export function groupThreads(mails: Mail[]): Thread[] {
  const threads = new Map<string, Thread>();
  for (const mail of mails) {
    const thread = threads.get(mail.thread) ?? {id: mail.thread, mails: [], last: mail};
    if (!thread.mails.some(({id}) => id === mail.id)) thread.mails.unshift(mail);
    threads.set(thread.id, thread);
  }
  return [...threads.values()];
}

/** The ids of the thread's open items. */
export function unreadByUser(thread: Thread | undefined): string[] {
  const isOpen = ({box, state, dismissedAt}: Mail): boolean =>
    state === 'held' ? dismissedAt === undefined : box === user && state === 'waiting';
  return thread?.mails.filter(isOpen).map(({id}) => id) ?? [];
}

function describeState(state: State, mail: Mail): string {
  if (mail.dismissedAt !== undefined) return 'dismissed';
  if (mail.state === 'held') return `held for you; ${keyFor(state, 'jump')} goes to it`;
  if (mail.state === 'waiting') return 'unread';
  return mail.due > state.now ? `due in ${formatAge(mail.due - state.now)}` : mail.state;
}

export function threadLines(state: State, {mails}: Thread, width: number): Line[] {
  const {now} = state;
  // The address is what mail commands take.
  const sign = (address: string): string =>
    nameOfAddress(state, address) === address ? address : `${nameOfAddress(state, address)} <${address}>`;
  return mails.flatMap(mail => {
    const facts = [
      mail.kind,
      mail.isOutside && 'outside',
      mail.passedTo !== undefined && 'passed on',
      describeState(state, mail),
      `${formatAge(now - mail.ts)} ago`,
    ];
    const heading = wrap(
      `${sign(mail.from)} to ${sign(mail.to)} (${facts.filter(Boolean).join(', ')})`,
      width,
      styles.bold,
    );
    // Indented, so that a body cannot pass for a heading.
    return [...heading, ...indent(wrap(mail.body, width - 2), span('  '))];
  });
}

function findRecipient(state: State): {to: string; replyTo: string} | string {
  const thread = selectedThread(state);
  const theirs = thread?.mails.findLast(({from, kind}) => from !== user && kind !== 'bounce');
  if (thread) return {to: theirs?.from ?? thread.mails[0]?.to ?? user, replyTo: thread.last.id};
  const row = selectedRow(state);
  // In the row of a mail, `project` is its sender and `sessionId` is its id. Nobody can reply to a bounce.
  if (row?.kind === 'mail' && row.project !== ownAgent) {
    if (!row.isRemote) return {to: row.project, replyTo: row.sessionId};
    const to = row.project.includes('@') ? row.project : `${row.project}@${row.machine}`;
    return {to, replyTo: row.isLinked ? row.sessionId : ''};
  }
  const isRunning = row?.isConnected && row.kind === 'session' && row.state !== 'gone';
  return isRunning ? {to: row.name, replyTo: ''} : 'Select a running, connected agent to write to.';
}

export const writeMail = bind({
  help: 'Send or answer mail',
  find: findRecipient,
  hint: state => selectedThread(state) && 'mail',
  run: (state, mail) => show(state, createBox(`Mail to ${nameOfAddress(state, mail.to)}`, {kind: 'mail', ...mail})),
});
