import path from 'node:path';
import type {KnownAgent} from './agent';

const interpreter = /^(node|nodejs|bun)$/;

export function isInterpreted(argv: string[]): boolean {
  return interpreter.test(path.basename(argv[0] ?? ''));
}

/** The arguments of a process that runs a matching program, directly or through Node; null for any other process. */
export function argumentsOf(argv: string[], program: RegExp): string[] | null {
  const position = isInterpreted(argv) ? argv.findIndex((word, index) => index > 0 && !word.startsWith('-')) : 0;
  return program.test(argv[position] ?? '') ? argv.slice(position + 1) : null;
}

/** A `roleOf` for a program that runs sessions, unless its first argument matches `utility`. */
export function agentUnless(program: RegExp, utility: RegExp): KnownAgent['roleOf'] {
  return argv => {
    const args = argumentsOf(argv, program);
    return args && !utility.test(args[0] ?? '') ? 'agent' : null;
  };
}

export function hasFlag(args: string[], ...names: string[]): boolean {
  return args.some(word => names.includes(word.replace(/=.*/s, '')));
}

/** Empty if the flag is not given. */
export function flagValue(args: string[], name: string): string {
  const attached = args.find(word => word.startsWith(`${name}=`))?.slice(name.length + 1);
  return attached ?? ((args.includes(name) && args[args.indexOf(name) + 1]) || '');
}

/** For `explainSilence`: the process was started with one of the flags that switch its hooks off. */
export function silencedBy(...flags: string[]): NonNullable<KnownAgent['explainSilence']> {
  return ({args}) => {
    const flag = flags.find(each => args.includes(each));
    return flag
      ? {cause: `It was started with ${flag}, and so runs no hooks`, fix: 'Start it without that flag.'}
      : null;
  };
}

/** `valued`: its flags that take the next word. `inline`: those after which comes code, and no script. */
type Interpreter = {valued: RegExp; inline: RegExp};

const shell: Interpreter = {valued: /^([-+][a-z]*[oO]|--rcfile|--init-file)$/, inline: /^-\w*c/};
const interpreters: [RegExp, Interpreter][] = [
  [
    /^(node|nodejs|bun)$/i,
    {
      valued:
        /^(-[rC]|--(require|import|preload|(experimental-)?loader|conditions|env-file|disable-warning|title|cwd))$/,
      inline: /^(-e|-pe?|--eval|--print)(=|$)/,
    },
  ],
  [/^deno$/i, {valued: /^(-c|--config|--import-map)$/, inline: /^eval$/}],
  [/^python[\d.]*$/i, {valued: /^-[XW]$/, inline: /^-[BEIOSbsu]*c/}],
  [/^(ruby|perl)$/i, {valued: /^-[Ir]$/, inline: /^-[alnpw]*[eE]/}],
];

function findInterpreter(argv: string[]): Interpreter | undefined {
  return isShell(argv) ? shell : interpreters.find(([name]) => name.test(path.basename(argv[0] ?? '')))?.[1];
}

/** The position of the script that an interpreter or a shell runs; 0 for any other program. */
export function findScript(argv: string[]): number {
  const found = findInterpreter(argv);
  for (let index = 1; found && index < argv.length; index++) {
    const word = argv[index] ?? '';
    if (found.inline.test(word)) break;
    if (found.valued.test(word)) index++;
    else if (word !== 'run' && /^[^-+]/.test(word)) return index;
  }
  return 0;
}

/** A program's own arguments, without its interpreter's. A launcher may give the interpreter the program's name. */
export function ownArguments(argv: string[]): string[] {
  const firstPlain = argv.findIndex((word, index) => index > 0 && !word.startsWith('-'));
  const script = findScript(argv) || (argv[firstPlain]?.endsWith('/index.js') ? firstPlain : 0);
  return argv.slice(script + 1);
}

const runsOthers = /^(env|sudo|doas|nice|nohup|time|timeout|ssh|docker|podman|npx|npm|pnpm|yarn|bunx|uvx?|pipx)$/;

/** The name of the program or script that a command runs. Null if it may only lead to another, as `npx x` and `cargo run` do. */
export function nameStarted(command: string[]): string | null {
  const [program = '', next = ''] = command;
  const position = findScript(command);
  const isIndirect = findInterpreter(command) || runsOthers.test(path.basename(program)) || /^\w[\w.-]*$/.test(next);
  const name = path.basename(command[position] ?? '');
  // Many packages have a script of one of these names.
  return (position === 0 && isIndirect) || /^(index|main|cli|app|run)(\.|$)/.test(name) ? null : name;
}

/** A script goes by its own name, and not by its interpreter's. */
export function nameProgram(argv: string[]): string {
  return path.parse(argv[findScript(argv)] ?? '').name;
}

export function isShell([program = '']: string[]): boolean {
  return /^-?((ba|da|z|k|mk|c|tc|a|ya)?sh|fish|nu|elvish|xonsh|pwsh)$/.test(path.basename(program));
}
