// portable-shell.mjs FILE...: fails on what works in dash on Linux and not on macOS, whose /bin/sh is bash 3.2 and
// whose tools are BSD's. Each shell rule was seen to go wrong in that bash. shellcheck covers the rest of POSIX.
import fs from 'node:fs';

/** The letters that macOS's tool takes as flags, and for find its words. Tools that no script uses are not listed. */
const bsdFlags = JSON.parse(fs.readFileSync(new URL('bsd-flags.json', import.meta.url), 'utf8'));
const commandStart = String.raw`(?:^|[|&;({!]|\b(?:if|then|do|else|until|while|exec|xargs(?: -\S+)*|command -p))[ \t]*`;
const insideSubstitution = String.raw`\$\((?:[^()]|\([^()]*\))*?`;

const rules = [
  [/\bcommand +exec\b/, 'in a function, `command exec` leaves the function\'s arguments in the caller\'s "$@"'],
  [/\bcommand +-(p[vV]|[vV]p|p +-[vV])/, '`command -pv` searches PATH, and not the standard folders'],
  [/\bcommand +-p +(setsid|nohup|env|\w*sh)\b/, '`command -p` hands the standard PATH on to all that it starts'],
  [
    `${insideSubstitution}\\bcase\\b[^()]*\\bin\\s+[^(\\s]`,
    'inside $( ), a `case` pattern needs its opening parenthesis',
  ],
  [`${insideSubstitution}<<`, 'inside $( ), quotes and parentheses in a here-document break the script'],
  [`"${insideSubstitution}"[^"$]*\\{[^"{}]*,[^"{}]*\\}`, 'inside "$( )", {a,b} is expanded even in double quotes'],
  [/\becho +-[neE]/, 'echo prints its flags'],
  [
    `${commandStart}(flock|timeout|tac|realpath|nproc|sha256sum|md5sum|stat)[ \\t]`,
    'macOS lacks this tool, or has another',
  ],
].map(([pattern, reason]) => [new RegExp(pattern, 'gm'), reason]);

function* findFlagsOfGnu(text) {
  for (const use of text.matchAll(
    new RegExp(`${commandStart}(${Object.keys(bsdFlags).join('|')})( [^|;&)\\n]*)`, 'gm'),
  )) {
    const [, tool, line] = use;
    // What follows xargs' own flags is another command.
    const words = tool === 'xargs' ? /^( -\S+)*/.exec(line)[0] : line;
    const known = bsdFlags[tool];
    const isKnown = flag =>
      Array.isArray(known) ? known.includes(flag) : [...flag].every(each => known.includes(each));
    for (const [, flag] of words.replace(/'[^']*'/g, '').matchAll(/ -([A-Za-z-][A-Za-z-]*)/g))
      if (flag !== '-' && !isKnown(flag)) yield [use.index, `macOS's ${tool} has no -${flag}`];
  }
}

function* findAssignmentsToFunctions(text) {
  for (const [, name] of text.matchAll(/^(\w+)\(\) [{(]/gm))
    for (const use of text.matchAll(new RegExp(`${commandStart}\\w+=[^\\s;]* +${name}\\b`, 'gm')))
      yield [use.index, 'a variable that is set for one call of a function stays set after it'];
}

for (const file of process.argv.slice(2)) {
  const text = fs.readFileSync(file, 'utf8').replace(/^[ \t]*#.*$/gm, '');
  const findings = [
    ...rules.flatMap(([pattern, reason]) => [...text.matchAll(pattern)].map(({index}) => [index, reason])),
    ...findFlagsOfGnu(text),
    ...findAssignmentsToFunctions(text),
  ];
  for (const [index, reason] of findings) {
    console.error(`${file}:${text.slice(0, index + 1).split('\n').length}: ${reason}`);
    process.exitCode = 1;
  }
}
