import type {JumpOutcome} from '../../core/rows';
import type {Detail, Snapshot} from '../../protocol/data/snapshot';
import {layOut, tabLabel} from '../view/layout';
import {shortenPath} from '../view/paths';
import {followQueue} from './box';
import {closeAfterJump, closeIfDue} from './closing';
import {takePage} from './conversation';
import {afterPrompt, keepDraft, rescueDrafts, spareNewerDraft} from './drafts';
import {withAnswered} from './drawn';
import {replaceText} from './field';
import {press} from './focus';
import {showForkMenu} from './forking';
import type {FollowedBy, Input} from './input';
import {readKey} from './key-names';
import {keyFor} from './keys';
import {showPlans} from './landing';
import {confirmUnfinish} from './lifecycle';
import {clearMarks, findNextToMark, followMarkedDetail, followMarkedRows, noteRead, outOfReach} from './marked';
import type {Choice} from './mode';
import {jump, moveBy, scrollBy, showTab} from './navigation';
import {showRace} from './racing';
import {noteReplyRead} from './replies';
import {showRevertPlans} from './reverting';
import {takeContext} from './review/context';
import {clickInDiff, takeDiff} from './review/cursor';
import {keepSelection, selectAt, selectedIndex, shownRequest} from './selection';
import {showBriefs} from './setbacks';
import {afterStart} from './starting';
import {createMenu, type Key, type State, type Step, say, show, showPage, step, tabs, viewerOf} from './state';
import {afterJob} from './step-out';
import {groupThreads} from './threads';
import {afterUndo} from './triage';
import {takeKey, takePaste} from './typing';
import {moveInViewer} from './viewers';
import {followRequest} from './wider';

function click(state: State, column: number, row: number): Step {
  if (state.mode.kind === 'diff') return clickInDiff(state, state.mode, column, row);
  if (state.mode.kind !== 'browse') return step(state);
  if (row === 0) {
    let end = 0;
    const tab = tabs.find(name => {
      end += tabLabel(state, name).length + 3;
      return column < end;
    });
    return tab ? showTab(clearMarks(state), tab) : step(state);
  }
  const {entries, listTop} = layOut(state);
  const entry = entries[row - listTop];
  if (!entry || 'heading' in entry) return step(state);
  return entry.index === selectedIndex(state)
    ? jump({...clearMarks(state), strokes: []})
    : step(selectAt(state, entry.index));
}

function turnWheel(state: State, row: number, direction: 1 | -1): Step {
  const {mode} = state;
  // In a box an arrow recalls a prompt, so the wheel scrolls what is behind the box.
  if (mode.kind === 'compose') {
    if (!mode.over) return scrollBy(state, direction * 2);
    return show(state, {...mode, over: viewerOf(turnWheel({...state, mode: mode.over}, row, direction).state)});
  }
  if (mode.kind === 'diff' || mode.kind === 'conversation') return moveInViewer(state, mode, direction * 3, true);
  if (mode.kind !== 'browse') return press(state, {name: direction > 0 ? 'DOWN' : 'UP', isText: false});
  return row >= layOut(state).detailTop ? scrollBy(state, direction * 2) : moveBy(state, direction);
}

function afterJump(state: State, key: string, outcome: JumpOutcome): Step {
  if (outcome.kind === 'nowhere') return say(state, outcome.reason);
  if (outcome.kind === 'moved') {
    return state.settings.isPopup
      ? closeAfterJump(state)
      : say(state, outcome.attachCommand ? `Attach with: ${outcome.attachCommand}` : '');
  }
  const isGone = outcome.kind === 'gone';
  const panes = outcome.panes.map(
    (pane): Choice => ({
      label: `${isGone ? 'Go to its old pane, ' : ''}${pane.label}  ${pane.id}  ${shortenPath(pane.path, state)}`,
      effect: {kind: 'jump', key, pane},
    }),
  );
  if (!isGone) {
    const title = `${panes.length > 1 ? 'Several panes fit. Which is it?' : 'Is it in this pane?'} Your choice is remembered.`;
    return show(state, createMenu(title, panes));
  }
  const {bypassFlags, omittedFlags, notes} = outcome;
  const dropsFlags = omittedFlags.length > 0;
  const effect = {kind: 'jump', key, resume: true, ...(dropsFlags && {dropFlags: true})} as const;
  const choices = [{label: `Resume it in a new window${dropsFlags ? ', without those flags' : ''}`, effect}, ...panes];
  // Last, so that the other choices keep their digits.
  if (bypassFlags.length > 0)
    choices.push({label: `Resume it with ${bypassFlags.join(' ')} again`, effect: {...effect, bypass: true}});
  const dropped = dropsFlags
    ? [`These flags cannot be replayed, and may have limited it: ${omittedFlags.join(', ')}`]
    : [];
  return show(state, createMenu(['That agent is gone.', ...notes, ...dropped].join('\n'), choices));
}

function takeKeys(state: State, key: Key, followedBy: FollowedBy): Step {
  const {keys, layout} = readKey(state, key);
  return keys.reduce(
    (done, each) => {
      const next = takeKey(done.state, each, followedBy);
      return step(next.state, ...done.effects, ...next.effects);
    },
    step({...state, layout}),
  );
}

function takeOtherDetail(given: State, of: string, detail: Detail): State {
  const state = followMarkedDetail(given, of, detail);
  if (of === state.selected[state.tab]) return {...state, detail: {...detail, of}};
  return of === findNextToMark(state)?.key ? {...state, nextDetail: {...detail, of}} : state;
}

function takeSnapshot(state: State, snapshot: Snapshot): Step {
  const isOutdated = state.offline !== '' && state.notice.startsWith(outOfReach);
  const notice = isOutdated ? 'The daemon is back, so try that again.' : state.notice;
  return step(keepSelection(state, {...state, snapshot, offline: '', notice}));
}

function route(state: State, input: Input): Step {
  switch (input.kind) {
    case 'key':
      return takeKeys(state, input, input.followedBy);
    case 'paste':
      return takePaste(state, input.text);
    case 'quiet':
      return closeIfDue(state);
    case 'marked':
      return say(state, `${input.label}. ${keyFor(state, 'undo')} undoes it.`);
    case 'undone':
      return afterUndo(state, input.key, input.text ?? `Undone: ${input.label}.`);
    case 'undo-asks':
      return confirmUnfinish(state, input.label, input.archiveId);
    case 'finished':
      return say(state, `${input.text} ${keyFor(state, 'undo')} brings it back.`);
    case 'bases':
      return step({...state, bases: {...input.offer, of: input.of}});
    case 'completions':
      return step({...state, completions: {of: input.of, folders: input.folders}});
    case 'click':
      return click({...state, notice: ''}, input.column, input.row);
    case 'wheel':
      return turnWheel(state, input.row, input.direction);
    case 'resize':
      return step({...state, size: input.size});
    case 'tick':
      return step(state);
    case 'snapshot':
      return takeSnapshot(state, input.snapshot);
    case 'offline':
      return step({...state, offline: input.reason});
    case 'mail':
      return step(keepSelection(state, {...state, threads: groupThreads(input.mails)}));
    case 'history':
      return step(keepSelection(state, {...state, history: input.events}));
    case 'detail':
      return step({...followMarkedDetail(state, input.of, input.detail), detail: {...input.detail, of: input.of}});
    case 'other-detail':
      return step(takeOtherDetail(state, input.of, input.detail));
    case 'screen':
      return step({...state, screen: {of: input.of, text: input.text}});
    case 'said-before':
      return step({...state, saidBefore: {of: input.of, text: input.text}});
    case 'diff':
      return takeDiff(state, {...input.diff, of: input.of, fetchedAt: state.now});
    case 'unviewed':
      return step({...state, unviewed: {...input.diff, of: input.of}});
    case 'context':
      return takeContext(state, input.asked, input.whole);
    case 'conversation':
      return takePage(state, input.of, input.from, input.page);
    case 'prompted':
      return say(afterPrompt(state, input.key, input.text), input.notice);
    case 'started':
      return afterStart(state, input.prompt, input.row, input.notes);
    case 'revert-plans':
      return showRevertPlans(state, input);
    case 'turns':
      return showForkMenu(state, input.key, input.askedAt, input.turns);
    case 'racers':
      return showRace(state, input.askedAt, input.racers);
    case 'plans':
      return showPlans(state, input.key, input);
    case 'briefs':
      return showBriefs(state, input.key, input.briefs);
    case 'returned':
      return afterJob(state);
    case 'edited':
      return state.mode.kind === 'compose' ? show(state, replaceText(state.mode, input.text)) : step(state);
    case 'jumped':
      return afterJump(state, input.key, input.outcome);
    case 'notice':
      return say(state, input.text);
    case 'diff-changed':
      return say({...state, diffRevision: state.diffRevision + 1}, input.text);
    case 'refused': {
      const isFree = state.mode.kind === 'browse' || state.mode === viewerOf(state);
      const draft = isFree && state.sentFrom?.effect === input.effect && state.sentFrom.mode;
      return say({...withAnswered(state, false), mode: draft || state.mode, refusals: state.refusals + 1}, input.text);
    }
    case 'report':
      return showPage(state, input.title, input.lines);
  }
}

/** Marks belong to the list, and a warning to its box. */
function dropLeftovers(state: State): State {
  const {mode, marked, warning} = state;
  return {...state, marked: mode.kind === 'browse' ? marked : [], warning: mode.kind === 'compose' ? warning : ''};
}

export function update(state: State, input: Input): Step {
  const {state: routed, effects} = route(noteRead({...state, now: input.now}), input);
  const followed = dropLeftovers(followQueue(followRequest(followMarkedRows(routed))));
  const next = rescueDrafts(keepDraft(spareNewerDraft(followed, state.mode)));
  const request = shownRequest(next);
  const isNewRequest = !!request && request.id !== shownRequest(state)?.id;
  const shown = isNewRequest ? {...next, scroll: 0} : next;
  const read = input.kind === 'tick' ? noteReplyRead(shown) : step(shown);
  return step(read.state, ...effects, ...read.effects);
}
