// The scripts that the user's own shell runs in an agent's pane, in the dialects of sh and of fish. tmux/shell/open.sh
// has that shell read them. A prompt can be longer than a tmux command may be, so nothing goes on a command line.
import fs from 'node:fs';
import path from 'node:path';
import {build} from '../system/build';
import {makePrivateFolder} from '../system/files';
import {paths} from '../system/paths';
import {progressFileOf, removeStartFiles} from './progress';
import {type Dialect, quoteAllIn, quoteIn} from './quote';
import type {ResumeOrder} from './resume-flags';

/** A command of sh, which runs before the agent's shell opens. */
export type Preparation = {stage: 'checkout' | 'setup'; command: string};

export type AgentCommand = {
  /** It names the files of this start. */
  id: string;
  cwd: string;
  /** The first word is looked up as if the user had typed it. */
  argv: string[];
  /** They hold only while the agent runs. An empty one is unset. */
  variables: Record<string, string>;
  preparations?: Preparation[];
  /** For a resume, whose flags must be squared with those that an alias adds. */
  resume?: ResumeOrder;
};

/** `first` is for the shell that prepares a worktree, and `agent` for the one that runs the agent. */
type Script = 'first' | 'agent';

const plainName = /^\w[\w.+-]*$/;

export function shellFile(name: string): string {
  return path.join(build.root, 'tmux/shell', name);
}

function fileOf({id}: AgentCommand, ending: string): string {
  return `${progressFileOf(id)}.${ending}`;
}

/** It never makes the file anew, once the daemon has removed that. */
function note(dialect: Dialect, {id}: AgentCommand, text: string): string {
  const file = quoteIn(dialect, progressFileOf(id));
  return `command test ! -f ${file} || command echo ${text} >>${file}`;
}

/**
 * Start-up files may run a second shell, which then runs the script. When that one ends, the first reads the script too,
 * and finds only `rest` there.
 */
function replaceScripts(dialect: Dialect, command: AgentCommand, script: Script): string {
  const rest = script === 'first' ? 'exit' : 'true';
  const files = ['sh', 'fish'].map(ending => quoteIn(dialect, fileOf(command, `${script}.${ending}`)));
  return [`command rm -f ${files.join(' ')}`, ...files.map(file => `command echo ${rest} >${file}`)].join('; ');
}

/** A command that takes the user's definition of the program as its last argument, and prints code for the shell. */
function askForFlags(dialect: Dialect, resume: ResumeOrder): string {
  const script = path.join(build.folder, 'shell/resume-main.js');
  return quoteAllIn(dialect, [process.execPath, script, dialect, JSON.stringify(resume)]);
}

function runInSh(command: AgentCommand): string[] {
  const [program = '', ...args] = command.argv;
  const progress = quoteIn('sh', progressFileOf(command.id));
  const name = plainName.test(program) ? program : quoteIn('sh', program);
  const variables = Object.entries(command.variables);
  const squareFlags = (resume: ResumeOrder): string[] => [
    `ainb_defined=$(alias ${name} 2>/dev/null; typeset -f ${name} 2>/dev/null)`,
    `[ -z "$ainb_defined" ] || eval "$(${askForFlags('sh', resume)} "$ainb_defined" || echo ainb_is_plain=1)"`,
  ];
  return [
    `set -- ${quoteAllIn('sh', args)}`,
    ...(command.resume ? squareFlags(command.resume) : []),
    ...variables.flatMap(([variable, value]) => [
      `ainb_had_${variable}=\${${variable}+1} ainb_old_${variable}=\${${variable}-}`,
      value === '' ? `unset ${variable}` : `export ${variable}=${quoteIn('sh', value)}`,
    ]),
    note('sh', command, '"shell $$"'),
    note('sh', command, 'running'),
    // Without a trap, the shell would drop the rest of this script if Ctrl-C ended the agent.
    'ainb_trap=$([ -z "${BASH_VERSION-}" ] || trap -p INT; typeset -f TRAPINT 2>/dev/null)',
    '[ -n "$ainb_trap" ] || trap : INT',
    `if [ -n "\${ainb_is_plain-}" ]; then command ${quoteIn('sh', program)} "$@"; else eval ${quoteIn('sh', `${name} "$@"`)}; fi`,
    'ainb_status=$?',
    // Such a shell has no prompt at which to type fg.
    'while [ -n "${ainb_has_no_prompt-}" ] && [ "$ainb_status" -gt 128 ] && kill -0 %+ 2>/dev/null; do fg >/dev/null; ainb_status=$?; done',
    '[ -n "$ainb_trap" ] || trap - INT',
    `[ "$ainb_status" -le 128 ] || [ ! -f ${progress} ] || { printf 'job '; jobs -p %+; echo; } >>${progress} 2>/dev/null`,
    note('sh', command, '"exit $ainb_status"'),
    ...variables.flatMap(([variable]) => [
      `if [ -n "$ainb_had_${variable}" ]; then export ${variable}="$ainb_old_${variable}"; else unset ${variable}; fi`,
      `unset ainb_had_${variable} ainb_old_${variable}`,
    ]),
    'set --',
    'unset ainb_defined ainb_is_plain ainb_status ainb_trap',
  ];
}

function runInFish(command: AgentCommand): string[] {
  const variables = Object.entries(command.variables);
  const squareFlags = (resume: ResumeOrder): string[] => [
    'set -l defined (begin; abbr --query -- $ainb_program; and echo $ainb_typed; functions -- $ainb_program; end | string collect)',
    `test -z "$defined"; or begin; ${askForFlags('fish', resume)} $defined; or echo set is_plain 1; end | source`,
  ];
  return [
    `set -l words ${quoteAllIn('fish', command.argv.slice(1))}`,
    'set -l is_plain',
    ...(command.resume ? squareFlags(command.resume) : []),
    ...variables.flatMap(([variable, value]) => [
      `set -l old_${variable} $${variable}`,
      value === '' ? `set -gu ${variable}` : `set -gx ${variable} ${quoteIn('fish', value)}`,
    ]),
    note('fish', command, '"shell $fish_pid"'),
    note('fish', command, 'running'),
    // By itself, fish has job control only for what its command line runs.
    'status job-control full',
    `if test -n "$is_plain"; command $ainb_program $words; else; eval $ainb_typed '$words'; end`,
    'set -l code $status',
    'status job-control interactive',
    // fish has no status for a job that was suspended, so this notes the one that other shells give.
    `if jobs --query; jobs; set code 148; ${note('fish', command, 'job (jobs --last --group | command tail -n 1)')}; end`,
    note('fish', command, '"exit $code"'),
    ...variables.map(
      ([variable]) =>
        `if set -q old_${variable}[1]; set -gx ${variable} $old_${variable}; else; set -eg ${variable}; end`,
    ),
  ];
}

/** `lines` run in the agent's folder, if the shell finds the agent's program. */
function shScript(command: AgentCommand, script: Script, lines: string[]): string[] {
  return [
    replaceScripts('sh', command, script),
    `ainb_folder=${quoteIn('sh', command.cwd)} ainb_program=${quoteIn('sh', command.argv[0] ?? '')}`,
    `if ! . ${quoteIn('sh', shellFile('enter.sh'))}; then ${note('sh', command, 'exit 1')}`,
    `elif ! command -v -- "$ainb_program" >/dev/null; then ${note('sh', command, 'missing')}`,
    'printf "ainb: your shell does not find %s\\n" "$ainb_program" >&2',
    'else',
    ...lines,
    'fi',
    'unset ainb_folder ainb_program',
  ];
}

function fishScript(command: AgentCommand, script: Script, lines: string[]): string[] {
  return [
    replaceScripts('fish', command, script),
    `set -g ainb_folder ${quoteIn('fish', command.cwd)}`,
    `set -g ainb_program ${quoteIn('fish', command.argv[0] ?? '')}`,
    `if not source ${quoteIn('fish', shellFile('enter.fish'))}; ${note('fish', command, 'exit 1')}`,
    `else if test -z "$ainb_typed"; ${note('fish', command, 'missing')}`,
    'printf "ainb: your shell does not find %s\\n" $ainb_program >&2',
    'else',
    ...lines,
    'end',
    'set -eg ainb_folder; set -eg ainb_program; set -eg ainb_typed',
  ];
}

/** open.sh takes the file's removal for success. Nothing could type fg for it, so it cannot be suspended. */
function prepareScript(command: AgentCommand, preparations: Preparation[]): string[] {
  return [
    "trap '' TSTP",
    ...preparations.flatMap(each => [
      note('sh', command, each.stage),
      `(${each.command}) || { status=$?; ${note('sh', command, '"exit $status"')}; exit; }`,
    ]),
    note('sh', command, 'opening'),
    'rm -f "$0"',
  ];
}

/** Returns the path with which the files begin. */
export function writeScripts(command: AgentCommand): string {
  const write = (ending: string, lines: string[]): void =>
    fs.writeFileSync(fileOf(command, ending), `${lines.join('\n')}\n`);
  makePrivateFolder(paths.starts);
  removeStartFiles(command.id);
  fs.writeFileSync(progressFileOf(command.id), '');
  write('agent.sh', shScript(command, 'agent', runInSh(command)));
  write('agent.fish', fishScript(command, 'agent', runInFish(command)));
  if (command.preparations?.length) {
    const prepare = (dialect: Dialect): string[] => [`exec /bin/sh ${quoteIn(dialect, fileOf(command, 'prepare'))}`];
    write('prepare', prepareScript(command, command.preparations));
    write('first.sh', shScript(command, 'first', prepare('sh')));
    write('first.fish', fishScript(command, 'first', prepare('fish')));
  }
  return progressFileOf(command.id);
}
