// The JSON that commands print. Scripts depend on these names: add to them, and never rename one.
import {openItem} from '../../core/items';
import type {Row} from '../../core/rows';
import {labelFields} from '../labels';

function landingFields({base, landing: {standing, collisions, check, pullRequest}}: Row): Record<string, unknown> {
  return {
    git: {
      base: standing?.base ?? base,
      ahead: standing?.ahead ?? null,
      behind: standing?.behind ?? null,
      merged: standing?.isMerged ?? null,
      conflicts_with_base: standing?.conflicts ? standing.conflicts.length > 0 : null,
      conflicts_with: collisions?.flatMap(({names}) => names) ?? null,
    },
    pr: pullRequest,
    check: check && {passed: check.hasPassed, at: check.at, stale: check.isStale},
  };
}

export function sessionRecord(row: Row): Record<string, unknown> {
  const {facts} = row;
  return {
    agent: row.agent,
    session_id: row.sessionId,
    name: row.name,
    project: row.project,
    cwd: row.cwd,
    state: row.state,
    summary: row.summary,
    // A script would take another machine's pane for one here.
    pane: (!row.isRemote && row.pane?.id) || null,
    machine: row.machine,
    offline: row.isOffline,
    repository: row.repository,
    branch: row.branch,
    worktree: row.worktree,
    since: row.since,
    item: openItem(row)?.id ?? null,
    muted: row.isMuted,
    connected: row.isConnected,
    unread_mail: row.unreadMail,
    background: row.background.map(({kind, description, nextAt}) => ({kind, description, next_at: nextAt})),
    helpers: row.helpers.map(({kind, name, doing}) => ({kind, name: name || null, doing: doing || null})),
    title: row.label || facts.title,
    activity: row.activity?.text ?? null,
    activity_since: row.activity?.since ?? null,
    queued: row.queued.map(({id, text, queuedAt, notBefore, author}) => ({
      id,
      text,
      queued_at: queuedAt,
      at: notBefore ?? null,
      from: author?.name ?? null,
    })),
    model: facts.model,
    context_percent: facts.contextPercent,
    cost_usd: facts.costUsd,
    limit: facts.limit && {percent: facts.limit.percent, resets_at: facts.limit.resetsAt},
    changes: row.changes,
    ...landingFields(row),
    ...labelFields(row),
  };
}

export function itemRecord(row: Row): Record<string, unknown> {
  const {item} = row;
  return {id: item?.id, kind: item?.kind, ts: item?.openedAt, ...sessionRecord(row), summary: item?.summary};
}
