/** `digest` covers the sources; `at` is when they were compiled. */
export type Build = {root: string; version: string; digest: string; at: number};

// Defined by the compile step in bin/runtime/prepare.sh.
declare const AINB_BUILD: Build;

export const build: Build = AINB_BUILD;
