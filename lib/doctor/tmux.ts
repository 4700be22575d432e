import {spawnSync} from 'node:child_process';
import path from 'node:path';
import {quoteForShell} from '../basics/text';
import {build} from '../system/build';
import {type Check, fail, ok} from '../system/check';

const load = `Add the plugin to ~/.tmux.conf and source that file, or run ${quoteForShell(path.join(build.root, 'ainb.tmux'))}.`;

/** Asks the server that the user's own `tmux` would. Returns null on failure. */
export function tmux(...args: string[]): string | null {
  const {status, stdout} = spawnSync('tmux', ['-u', ...args], {encoding: 'utf8', timeout: 5000});
  return status === 0 ? stdout.replace(/\n$/, '') : null;
}

export function expand(format: string): string {
  return tmux('display-message', '-p', format) ?? '';
}

function checkKey(): Check {
  const key = expand('#{@ainb-key}') || 'I';
  const binding = tmux('list-keys', '-T', 'prefix')
    ?.split('\n')
    .find(line => /-T prefix +\\?(\S+)/.exec(line)?.[1] === key);
  if (binding?.includes('popup.sh')) return ok('key', `prefix+${key} opens the inbox`);
  if (!binding) return fail('key', `prefix+${key} is not bound`, load);
  return fail(
    'key',
    `prefix+${key} does something else: ${binding.replace(/^.*?prefix +\S+ +/, '').slice(0, 60)}`,
    'Set @ainb-key to a free key, or load the plugin after whatever binds it.',
  );
}

function checkBadge(): Check {
  if (expand('#{status}') === 'off') return fail('badge', 'the status line is off', 'Run `tmux set -g status on`.');
  if (expand('#{@ainb_root}') === '') return fail('badge', 'the plugin is not loaded', load);
  const side = ['left', 'right'].find(each => expand(`#{status-${each}}`).includes('ainb'));
  const isDrawn =
    expand('#{status-format[0]}').includes(`status-${side}`) ||
    tmux('show-options', '-g', 'status-format')?.includes('@ainb');
  if (!isDrawn)
    return fail(
      'badge',
      'the status line does not show it',
      "Put #{@ainb_status} in this session's status-right, or in your status-format.",
    );
  const plain = (format: string): string => expand(format).replace(/#\[[^\]]*\]/g, '');
  const badge = plain('#{@ainb_status}');
  const line = plain(`#{T:status-${side}}`);
  const end = line.indexOf(badge) + badge.length;
  const room = Number(expand(`#{status-${side}-length}`));
  if (room > 0 && end > room)
    return fail(
      'badge',
      `it is cut off by status-${side}-length`,
      `Run \`tmux set -g status-${side}-length ${end + 20}\`.`,
    );
  // Where both sides do not fit, tmux drops the start of the right one.
  const left = Math.min(plain('#{T:status-left}').length, Number(expand('#{status-left-length}')) || line.length);
  const needed = left + Math.min(line.length, room || line.length) - line.indexOf(badge);
  const widths = tmux('list-clients', '-F', '#{client_width}')?.split('\n').filter(Boolean).map(Number) ?? [];
  if (side === 'right' && badge !== '' && needed > Math.min(...widths))
    return fail(
      'badge',
      `it is cut off on a client of ${Math.min(...widths)} columns`,
      'Write #{ainb_status} at the end of status-right, or in status-left.',
    );
  return ok('badge', badge === '' ? 'hidden while the count is zero' : `the status line shows ${badge}`);
}

export function checkTmux(): {checks: Check[]; isRunning: boolean} {
  const isRunning = tmux('list-sessions') !== null;
  const version = (isRunning ? expand('#{version}') : '') || tmux('-V')?.replace(/^tmux /, '');
  const [, major, minor] = /^(\d+)\.(\d+)/.exec(version ?? '') ?? [];
  const failed = (detail: string, fix: string) => ({checks: [fail('tmux', detail, fix)], isRunning: false});
  if (!version || Number(major) * 100 + Number(minor) < 302)
    return failed(version ? `version ${version} is too old` : 'it is not installed', 'Install tmux 3.2 or later.');
  if (!isRunning) return failed(`version ${version}, but no server is running`, 'Start tmux, and run this inside it.');
  return {checks: [ok('tmux', `version ${version}`), checkKey(), checkBadge()], isRunning};
}
