import {diffName} from '../../dist/inbox/view/review/entries.js';
import {Inbox, row} from './inbox.js';

export const api = row('api', 'done', {repository: 'api', branch: 'main', hasConversation: true});

export const file = (path, lines, fields = {}) => ({
  ...{path, oldPath: '', status: 'modified', added: 1, removed: 1, note: ''},
  hunks: [{oldStart: 9, newStart: 19, heading: '', lines}],
  ...fields,
});

/** Gives an open diff its files. With the `kind` "unviewed", they are those that are not marked as viewed. */
export const giveDiff = (inbox, files, {kind = 'diff', ...fields} = {}) =>
  inbox.send({
    kind,
    of: diffName(inbox.state.mode),
    diff: {scope: 'uncommitted', against: 'HEAD', folder: api.cwd, files, problem: '', ...fields},
  });

export const openReview = (files, size = {}, fields = {}) => giveDiff(new Inbox([api], size).press('D'), files, fields);
