// While the sidebar is shown, tmux-resurrect passes each file that it saves to `ainb sidebar --omit-from`.
import type {TmuxCommand} from '../run';

const hook = '@resurrect-hook-post-save-layout';
const usersHook = '@ainb_users_save_hook';

export const hasSaveHookFormat = `m:*ainb sidebar --omit-from*,#{${hook}}`;

/** tmux-resurrect has the file's name in $1, and also appends it to the hook. So the user's own hook comes last. */
export const addSaveHook: TmuxCommand[] = [
  ['set-option', '-gF', usersHook, `#{${hook}}`],
  [
    'set-option',
    '-gF',
    hook,
    `#{q:@ainb_root}/bin/ainb sidebar --omit-from "$1"; #{?${usersHook},#{${usersHook}},true}`,
  ],
];

export const removeSaveHook: TmuxCommand[] = [
  ['set-option', '-gF', hook, `#{${usersHook}}`],
  ['set-option', '-gu', usersHook],
];
