// A row's branch, collisions, check and pull request: as tags in the list, and in words in the detail.
import {formatAge, listSome} from '../../basics/text';
import {hasSetback, isOpen, type Landing, type PullRequest, type Standing} from '../../core/landing';
import type {Row} from '../../core/rows';
import {keyFor} from '../model/keys';
import type {State} from '../model/state';
import {takesPrompt} from '../model/steering';
import {type Line, lineWidth, type Span, span, styles} from './cells';
import {type Glyphs, glyphsOf} from './glyphs';

const checkWords = {passing: 'checks pass', failing: 'checks fail', pending: 'checks are running'};
const reviewWords = {approved: 'approved', changes_requested: 'changes requested', required: 'review required'};

function pullRequestTag(pullRequest: PullRequest, glyphs: Glyphs): Span {
  const {number, state, checks, review} = pullRequest;
  if (!isOpen(pullRequest)) return span(`#${number} ${state}`, state === 'merged' ? styles.green : styles.dim);
  const mark = checks && {passing: glyphs.done, failing: glyphs.failed, pending: glyphs.working}[checks];
  const verdict = review && {approved: 'approved', changes_requested: 'changes', required: ''}[review];
  const isSetBack = checks === 'failing' || review === 'changes_requested';
  const text = [`#${number}`, state === 'draft' && state, mark, verdict].filter(Boolean).join(' ');
  return span(text, isSetBack ? styles.red : checks === 'passing' ? styles.green : styles.cyan);
}

function checkTag({isChecking, check}: Landing, glyphs: Glyphs): Span | null {
  if (isChecking) return span('checking', styles.cyan);
  if (!check) return null;
  if (check.isStale) return span('check stale', styles.dim);
  return check.hasPassed ? span(`check ${glyphs.done}`, styles.green) : span(`check ${glyphs.failed}`, styles.red);
}

/** With uncommitted files, `merged` would invite the user to give up work that has not landed. */
function standingTag({ahead, behind, isMerged}: Standing, hasFiles: boolean, glyphs: Glyphs): Span | null {
  if (isMerged) return hasFiles ? null : span('merged', styles.green);
  const text = [ahead > 0 && `${glyphs.up}${ahead}`, behind > 0 && `${glyphs.down}${behind}`].filter(Boolean).join(' ');
  return text === '' ? null : span(text, styles.dim);
}

/** The weightiest first, for as long as they fit in `room`. Each has a space before it. */
export function landingTags(state: State, {landing, changes}: Row, room: number): Line {
  const {standing, collisions, pullRequest} = landing;
  const glyphs = glyphsOf(state);
  const isLandedThere = pullRequest?.state === 'merged';
  const tags = [
    !!standing?.conflicts?.length && !isLandedThere && span('conflicts', styles.red),
    !!collisions?.length && span('collides', styles.yellow),
    pullRequest && pullRequestTag(pullRequest, glyphs),
    checkTag(landing, glyphs),
    standing && !(isLandedThere && standing.isMerged) && standingTag(standing, !!changes?.files, glyphs),
  ].flatMap(tag => (tag ? [[span(' '), tag]] : []));
  while (tags.length > 1 && lineWidth(tags.flat()) > room) tags.pop();
  return tags.flat();
}

export function describeStanding({base, ahead, behind, isMerged}: Standing): string {
  if (isMerged) return `commits merged into ${base}`;
  if (ahead === 0) return `${behind} behind ${base}`;
  return `${ahead} ahead of ${base}${behind > 0 ? `, ${behind} behind` : ''}`;
}

function describePullRequest(state: State, pullRequest: PullRequest): Span {
  const {number, url, checks, review} = pullRequest;
  const facts = isOpen(pullRequest) ? [checks && checkWords[checks], review && reviewWords[review]] : [];
  const offer = pullRequest.state === 'merged' ? ` ${keyFor(state, 'finish')} finishes the agent.` : '';
  const text = `Pull request #${number}: ${[pullRequest.state, ...facts].filter(Boolean).join(', ')}.${offer} ${url}`;
  return span(text, pullRequestTag(pullRequest, glyphsOf(state)).style);
}

function describeCheck({now}: State, {isChecking, check}: Landing): Span | null {
  if (isChecking) return span('The check is running.', styles.cyan);
  if (!check) return null;
  const result = `The check ${check.hasPassed ? 'passed' : 'failed'} ${formatAge(now - check.at)} ago`;
  if (check.isStale) return span(`${result}, and the files have changed since.`, styles.dim);
  return span(`${result}.`, check.hasPassed ? styles.green : styles.red);
}

/** A sentence for each thing that is known. */
export function landingSentences(state: State, row: Row): Span[] {
  const {landing} = row;
  const {standing, collisions, pullRequest, problem} = landing;
  return [
    !!standing?.conflicts?.length &&
      span(`Conflicts with ${standing.base} in ${listSome(standing.conflicts)}`, styles.red),
    ...(collisions ?? [])
      .slice(0, 5)
      .map(({title, files}) => span(`Collides with ${title} in ${listSome(files)}`, styles.yellow)),
    pullRequest && describePullRequest(state, pullRequest),
    describeCheck(state, landing),
    hasSetback(landing) && takesPrompt(row) && span(`${keyFor(state, 'tell')} tells the agent.`, styles.dim),
    problem !== '' && span(problem, styles.yellow),
  ].filter(sentence => !!sentence);
}
