// A pull request whose checks have failed, or that needs changes, has a note in the inbox for as long as that holds.
import {digestOf} from '../../changes/work-snapshot';
import {isSession, messageKey, ownAgent} from '../../core/entries';
import {closeItem} from '../../core/items';
import {listSetbacks, pullRequestNote} from '../../core/landing';
import type {Place} from '../../core/place';
import {ownEvent} from '../../protocol/envelope';
import type {Recorder} from '../../sessions/record/recorder';
import type {SessionStore} from '../../sessions/record/session-store';
import type {FoundPullRequest} from './pull-requests';

function noteIdOf({url}: Pick<FoundPullRequest, 'url'>): string {
  return pullRequestNote + digestOf(url).slice(0, 12);
}

/** Names each setback, so that it is noted once. A failure on a new commit, or a new review, has a new name. */
export function nameSetbacks(pullRequest: FoundPullRequest): string[] {
  const {head, objections} = pullRequest;
  return listSetbacks(pullRequest).flatMap(setback =>
    setback === 'checks' ? `checks ${head}` : objections.length > 0 ? objections : 'review',
  );
}

/** It has none of GitHub's text, since agents can list items, and alerts carry them off the machine. */
function summarize(pullRequest: FoundPullRequest): string {
  const words = {checks: 'a check has failed', review: 'changes are requested'};
  const setbacks = listSetbacks(pullRequest).map(each => words[each]);
  return `Pull request #${pullRequest.number}: ${setbacks.join(', and ')}`;
}

export function openNote(recorder: Recorder, pullRequest: FoundPullRequest, {cwd, project}: Place): void {
  const message = summarize(pullRequest);
  const names = {agent: ownAgent, sessionId: noteIdOf(pullRequest), cwd, project};
  recorder.record([ownEvent(names, 'PullRequest', {message, url: pullRequest.url})]);
}

export function closeNote(sessionStore: SessionStore, pullRequest: Pick<FoundPullRequest, 'url'>): void {
  const note = sessionStore.entry(messageKey(noteIdOf(pullRequest)));
  if (note && !isSession(note)) sessionStore.put(closeItem(note, 'over'));
}

/** For a pull request with no new setback. Its note keeps those that are left, and closes with the last. */
export function settleNote(sessionStore: SessionStore, pullRequest: FoundPullRequest): void {
  const note = sessionStore.entry(messageKey(noteIdOf(pullRequest)));
  if (listSetbacks(pullRequest).length === 0) closeNote(sessionStore, pullRequest);
  else if (note && !isSession(note)) sessionStore.put({...note, item: {...note.item, summary: summarize(pullRequest)}});
}
