// The words of the phone's alerts.

import {excerpt, oneLine, visible} from '../../basics/text';
import {type Row, titleOf} from '../../core/rows';
import {describeAlert} from '../rules';
import type {Notice} from './topic';

/** In UTF-16 units, each at most three bytes of UTF-8. ntfy takes 4,096 bytes. */
const kept = {start: 650, end: 350};
const mostListed = 8;

const bareBodies: Record<string, string> = {
  permission: 'It asks for a permission.',
  question: 'It has a question.',
  plan: 'It has a plan to approve.',
};

/** A name or a branch may have been made from a prompt's words, so only the project identifies the row. */
function withoutNames(row: Row): Row {
  const project = row.repository || row.project || row.agent;
  return {...row, project, label: '', repository: null, facts: {...row.facts, title: null}};
}

function describeBare(rows: Row[]): Notice['bare'] {
  const {title, body} = describeAlert(rows.map(withoutNames), 0);
  if (rows.length > 1) return {title, body};
  const kind = bareBodies[rows[0]?.wait?.kind ?? ''] ?? '';
  return {title, body: `${kind} The text is in your inbox.`.trim()};
}

/** A reply says at its start what was done, and at its end what is left or asked. */
export function shortenReply(reply: string): string {
  const text = visible(reply.replaceAll('\r\n', '\n').trim()).replace(/\n{3,}/g, '\n\n');
  if (text.length <= kept.start + kept.end) return text;
  const start = text.slice(0, kept.start).replace(/\s+\S{0,30}$|[\ud800-\udbff]$/, '');
  return `${start}\n[…]\n${text.slice(-kept.end).replace(/^\S{0,30}\s+|^[\udc00-\udfff]/, '')}`;
}

/** For one row's open item. `text` takes the place of the item's summary. */
export function describeItem(row: Row, text = ''): Notice {
  const {title, body, kind} = describeAlert([row], 0);
  const bare = describeBare([row]);
  return {title, body: text || body || bare.body, bare, isUrgent: kind === 'blocked'};
}

/** One line for each row, the blocked ones first. */
export function describeSeveral(rows: Row[]): Notice {
  const waiting = rows.filter(({item}) => item?.kind === 'blocked');
  const lines = [...waiting, ...rows.filter(row => !waiting.includes(row))]
    .slice(0, mostListed)
    .map(row => oneLine(`${titleOf(row)}: ${row.item?.summary}`))
    .map(line => excerpt(line, 120));
  const more = rows.length > mostListed ? [`and ${rows.length - mostListed} more`] : [];
  const {title} = describeAlert(rows, 0);
  return {title, body: [...lines, ...more].join('\n'), bare: describeBare(rows), isUrgent: waiting.length > 0};
}

/** For fixed text, which is safe on a public topic. */
export function plainNotice(title: string, body: string): Notice {
  return {title, body, bare: {title, body}};
}
