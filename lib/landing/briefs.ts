// The prompts that tell an agent of a collision or a failed check. What others wrote is quoted line by line.
import type {Collision} from '../core/landing';
import {quoteLines} from '../core/prompt-author';
import type {Brief} from '../protocol/data/landing';
import type {StoredCheck} from './checks';

const mostFiles = 50;

export function briefOnCollisions(collisions: Collision[]): Brief {
  const lines = collisions.map(
    ({title, names, files}) => `${title} (${names.join(', ')}): ${files.slice(0, mostFiles).join(', ')}`,
  );
  const text = [
    "Avoid a conflict with other agents' work",
    '',
    'Your changes would conflict with theirs when both are merged. See whether you can do without those edits, or agree ' +
      "with them by ainb's mail on who makes them. Do not change their checkouts. These are the agents and the files:",
    ...quoteLines(lines.join('\n')),
  ];
  const whom = collisions.length === 1 ? collisions[0]?.title : `${collisions.length} agents`;
  return {label: `Tell it that it collides with ${whom}`, text: text.join('\n'), isOutside: false};
}

export function briefOnCheck({command, exitCode, output}: StoredCheck): Brief {
  const text = [
    'Fix the failing check',
    '',
    `The project's check exited with status ${exitCode}. Find the cause and fix it. This is the command, and the end of its output:`,
    ...quoteLines(`$ ${command}\n${output}`),
  ];
  return {label: "Hand it the failed check's output", text: text.join('\n'), isOutside: false};
}
