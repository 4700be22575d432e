import type {Counts} from '../core/items';
import type {TmuxCommand} from './run';

/** `warning` is a few fixed words about a fault, never an agent's text. */
export type Badge = Counts & {warning: string};

// tmux fills in the user's options as it sets the status, which saves reading them first.
const icon = '#{?@ainb-icon,#{@ainb-icon},📥}';
const hint = ' [#{?@ainb-key,#{@ainb-key},I}]';
const isHintOff = '#{==:#{@ainb-hint},off}';

export function describeBadge({unread, blocked, working, warning}: Badge): string {
  return `${unread} ${blocked} ${working} ${warning}`;
}

function statusFormat({unread, blocked, warning}: Badge): string {
  if (unread === 0 && warning === '') return `#{?${isHintOff},,#[dim]${icon}${hint}#[nodim]}`;
  const text = `${icon}${unread > 0 ? ` ${unread}` : ''}#{?${isHintOff},,${hint}}${warning && ` ${warning}`}`;
  // Both colours are set, since no one colour can be read on every theme's bar.
  return blocked > 0 ? `#[fg=black]#[bg=yellow]#[bold]${text}#[default]` : `#[bold]${text}#[nobold]`;
}

export function publishBadge(badge: Badge): TmuxCommand[] {
  return [
    ['set-option', '-gF', '@ainb_status', statusFormat(badge)],
    ['set-option', '-g', '@ainb_unread', `${badge.unread}`],
    ['set-option', '-g', '@ainb_blocked', `${badge.blocked}`],
    ['set-option', '-g', '@ainb_working', `${badge.working}`],
    ['set-option', '-g', '@ainb_counts', describeBadge(badge)],
  ];
}

/** With no daemon nobody keeps the count true, so none is shown. */
export function publishStopped(): TmuxCommand[] {
  return [
    ['set-option', '-gF', '@ainb_status', `#[dim]${icon} off#{?${isHintOff},,${hint}}#[nodim]`],
    ...['@ainb_counts', '@ainb_unread', '@ainb_blocked', '@ainb_working'].map(name => ['set-option', '-gu', name]),
  ];
}

export function publishWindowState(windowId: string, state: string): TmuxCommand {
  return ['set-option', state === '' ? '-wqu' : '-wq', '-t', windowId, '@ainb_state', ...(state === '' ? [] : [state])];
}

export const restoreHooks: TmuxCommand = ['run-shell', '-b', 'sh #{q:@ainb_root}/tmux/hooks.sh >/dev/null 2>&1; true'];
