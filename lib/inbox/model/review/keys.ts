import {type DiffEntry, isChange} from '../../view/review/entries';
import {runBinding, type ViewerKey} from '../binding';
import {planRevert} from '../reverting';
import {rowByKey} from '../selection';
import {browse, type State, type Step, say, show, step} from '../state';
import {steeringBindings, takesPrompt} from '../steering';
import {editAt, goToChange, goToFiles, goToSide, startComment, stepThroughFiles, stepThroughScopes} from './actions';
import {changeContext} from './context';
import {goToFile, goToMatch, type Review} from './cursor';
import {findChangedLines, markViewed, stepThroughTurns} from './history';

function withEntry(run: (state: State, review: Review, entry: DiffEntry) => Step): ViewerKey<Review>['run'] {
  return (state, review) => (review.entry ? run(state, review, review.entry) : say(state, 'There is no file here.'));
}

const hasSearch = (_: State, {viewer}: Review): boolean => viewer.search !== '';
const canPrompt = (state: State, {viewer}: Review): boolean => takesPrompt(rowByKey(state, viewer.key));
const isInCode = ({entry}: Review): boolean => !!entry && entry.kind !== 'listed';

/** In the order of the help bar, which drops the last first. Of two that share a key, the first wins. */
export const reviewKeys: ViewerKey<Review>[] = [
  {
    group: 'Search',
    keys: ['n'],
    help: 'Next match',
    kind: 'view',
    when: hasSearch,
    hint: () => 'next match',
    run: (state, review) => goToMatch(state, review, 1),
  },
  {
    group: 'Search',
    keys: ['N'],
    help: 'Previous match',
    kind: 'view',
    when: hasSearch,
    run: (state, review) => goToMatch(state, review, -1),
  },
  {
    group: 'What to compare',
    keys: ['TAB'],
    help: 'Next scope',
    kind: 'view',
    hint: () => 'scope',
    run: (state, review) => stepThroughScopes(state, review, 1),
  },
  {
    group: 'What to compare',
    keys: ['SHIFT_TAB'],
    help: 'Previous scope',
    kind: 'view',
    run: (state, review) => stepThroughScopes(state, review, -1),
  },
  {
    group: 'Review',
    keys: ['ENTER'],
    help: 'Open, unfold or comment',
    hint: (_, {entry}) => (entry?.kind === 'listed' ? 'open' : entry?.kind === 'gap' && 'unfold'),
    run: withEntry((state, review, entry) => {
      if (entry.kind === 'listed') return goToFile(state, review, review.viewer.cursor);
      return entry.kind === 'gap' ? changeContext(state, review, 1) : startComment(state, review, entry);
    }),
  },
  {
    group: 'Review',
    keys: ['c'],
    help: 'Comment on the line',
    hint: (state, review) => isInCode(review) && canPrompt(state, review) && 'comment',
    run: withEntry(startComment),
  },
  {
    group: 'Review',
    keys: 'prompt',
    help: 'Send comments as a prompt',
    hint: (state, review) => canPrompt(state, review) && 'prompt',
    run: state => runBinding(state, steeringBindings.prompt),
  },
  {
    group: 'Review',
    keys: ['m'],
    help: 'Mark the file as viewed',
    hint: (_, {entry, viewer}) => entry && viewer.scope !== 'turn' && 'viewed',
    run: (state, review) => markViewed(state, review, false),
  },
  {group: 'Review', keys: ['M'], help: 'Mark all as viewed', run: (state, review) => markViewed(state, review, true)},
  {
    group: 'Review',
    keys: ['u'],
    help: 'Unmark the last viewed',
    hint: (_, {entry, viewer}) => !entry && viewer.scope === 'unreviewed' && 'unmark',
    run: (state, {viewer}) => step(state, {kind: 'unmark-viewed', key: viewer.key}),
  },
  {
    group: 'What to compare',
    keys: ['<'],
    help: 'Earlier turn',
    kind: 'view',
    hint: (_, {viewer}) => viewer.scope === 'turn' && 'earlier turn',
    run: (state, {viewer}) => stepThroughTurns(state, viewer, -1),
  },
  {
    group: 'What to compare',
    keys: ['>'],
    help: 'Later turn',
    kind: 'view',
    hint: (_, {diff}) => diff?.turn && diff.turn.number < diff.turn.last && 'later',
    run: (state, {viewer}) => stepThroughTurns(state, viewer, 1),
  },
  {
    group: 'Files',
    keys: 'revert',
    help: 'Revert the file or the turn',
    hint: (_, {entry, viewer}) => entry && viewer.scope === 'turn' && 'revert',
    run: withEntry((state, {viewer, diff}, {file}) =>
      step(state, planRevert(state, viewer.key, diff?.turn?.number, [file.path])),
    ),
  },
  {
    group: 'Move',
    keys: [']'],
    help: 'Next change',
    kind: 'view',
    hint: (_, {entry}) => entry && 'next change',
    run: (state, review) => goToChange(state, review, 1),
  },
  {
    group: 'Move',
    keys: ['['],
    help: 'Previous change',
    kind: 'view',
    run: (state, review) => goToChange(state, review, -1),
  },
  {
    group: 'Move',
    keys: ['n', '}'],
    help: 'Next file',
    kind: 'view',
    hint: (_, {diff}) => (diff?.files.length ?? 0) > 1 && 'next file',
    run: (state, review) => stepThroughFiles(state, review, 1),
  },
  {
    group: 'Move',
    keys: ['p', '{'],
    help: 'Previous file',
    kind: 'view',
    run: (state, review) => stepThroughFiles(state, review, -1),
  },
  {
    group: 'Move',
    keys: ['f', 'LEFT'],
    help: 'To the files, and back',
    kind: 'view',
    hint: (_, review) => isInCode(review) && 'files',
    run: withEntry(goToFiles),
  },
  {
    group: 'Search',
    keys: 'filter',
    help: 'Search the diff',
    hint: (_, {entry}) => entry && 'search',
    run: (state, {viewer}) => show(state, {...viewer, search: '', isTyping: true}),
  },
  {
    group: 'Show',
    keys: ['+', '='],
    help: 'More context',
    kind: 'view',
    hint: (_, review) => isInCode(review) && 'context',
    run: (state, review) => changeContext(state, review, 1),
  },
  {
    group: 'Show',
    keys: ['-'],
    help: 'Less context',
    kind: 'view',
    run: (state, review) => changeContext(state, review, -1),
  },
  {
    group: 'Show',
    keys: ['s'],
    help: 'Side by side, or one column',
    kind: 'view',
    hint: (_, {sheet, entry}) => entry && sheet.width >= 80 && (sheet.isSplit ? 'one column' : 'side by side'),
    run: (state, {viewer, sheet}) => show(state, {...viewer, isSplit: !sheet.isSplit}),
  },
  {
    group: 'Move',
    keys: ['h'],
    help: 'To the old line',
    kind: 'view',
    when: (_, {sheet}) => sheet.isSplit,
    run: (state, review) => goToSide(state, review, true),
  },
  {
    group: 'Move',
    keys: ['l'],
    help: 'To the new line',
    kind: 'view',
    when: (_, {sheet}) => sheet.isSplit,
    run: (state, review) => goToSide(state, review, false),
  },
  {
    group: 'Review',
    keys: ['w'],
    help: 'Why: the prompt behind a line',
    hint: (_, {entry}) => isChange(entry) && 'why',
    run: withEntry((state, {viewer: {key}}, entry) =>
      step(state, {kind: 'explain-lines', key, path: entry.file.path, lines: findChangedLines(entry)}),
    ),
  },
  {
    group: 'Files',
    keys: 'editor',
    help: 'Open your editor at the line',
    hint: (_, review) => isInCode(review) && 'editor',
    run: editAt,
  },
  {
    group: 'Files',
    keys: 'shell',
    help: 'Open a shell',
    run: (state, {viewer}) => step(state, {kind: 'job', key: viewer.key, job: {kind: 'shell'}}),
  },
  {group: 'Show', keys: 'diff', help: 'Back to the list', run: state => step(browse(state))},
];
