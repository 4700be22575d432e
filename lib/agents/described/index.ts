// Makes an agent out of a description, be it from config.toml or built in.
import path from 'node:path';
import type {Description} from '../../config/agent-settings';
import {expandHome} from '../../system/paths';
import type {KnownAgent} from '../agent';
import {additionalContext} from '../common';
import type {FlagRule} from '../flags';
import {findScript, hasFlag, nameStarted} from '../programs';
import {ScreenRules} from '../screen';
import {interpretDescribed, nameDescribed} from './events';

/** The ids that we make up for a session whose agent names none. */
const madeUpId = /^\d+-(screen|pane)$/;

/** A name with a slash is the end of a path, so `/pi` is not `pi.py`. Any other is a file's, with or without its extension. */
function isCalled(file: string, name: string): boolean {
  if (!name.includes('/')) return [path.basename(file), path.parse(file).name].includes(name);
  // A program that was found on the PATH does not tell its folder.
  return `/${file}`.endsWith(name) || (path.isAbsolute(name) && file === path.basename(name));
}

/** The names by which its process is known. */
export function listPrograms(id: string, {program, start}: Description): string[] {
  const names = program ?? [id, (start && nameStarted(start)) || id];
  return [...new Set([names].flat().map(expandHome))];
}

/** A resume has its own flags again, and needs none that carried the first prompt. Every other flag is unknown. */
function listSpentFlags({start = [], resume = [], scripted = []}: Description): FlagRule[] {
  const ofPrompt = start.filter((word, index) => word.includes('{prompt}') || start[index + 1] === '{prompt}');
  const names = [...resume, ...ofPrompt, ...scripted].filter(word => word.startsWith('-'));
  return [{names: names.map(word => word.replace(/=.*/s, '')).join(' '), verdict: 'spent'}];
}

/** `utilities` are the first arguments with which the program runs no session. */
export function describeAgent(id: string, description: Description, utilities: string[] = []): KnownAgent {
  const {label = id, resume, scripted = [], screen, events, fields} = description;
  const programs = listPrograms(id, description);
  const start = description.start ?? programs.slice(0, 1).map(name => name.replace(/^\/(?=[^/]+$)/, ''));
  const meanings = Object.values(events ?? {});
  return {
    id,
    label,
    program: start[0] ?? id,
    start,
    variables: [],
    name: (data, hint) => nameDescribed(description, data, hint),
    goesByPane: true,
    interpret: (rawEvent, data) => interpretDescribed(description, rawEvent, data),
    roleOf(argv) {
      const position = [0, findScript(argv)].find(index => programs.some(name => isCalled(argv[index] ?? '', name)));
      return position === undefined || utilities.includes(argv[position + 1] ?? '') ? null : 'agent';
    },
    formatContext: additionalContext('UserPromptSubmit'),
    resume(sessionId) {
      const needsId = resume?.some(word => word.includes('{session}'));
      return !resume || (needsId && madeUpId.test(sessionId))
        ? null
        : resume.map(word => expandHome(word).replaceAll('{session}', sessionId));
    },
    isScripted: ({args}) => hasFlag(args, ...scripted),
    reportsOnlyEnds: meanings.includes('done') && !meanings.some(each => each === 'started' || each === 'working'),
    launch: {variables: [], flags: listSpentFlags(description), firstPrompt: ['{prompt}']},
    ...(screen && {screen: ScreenRules.fromConfig(screen), hasOnlyScreen: !events && !fields}),
    connectAdvice: `Have it run hooks/notify.sh with AINB_AGENT=${id}, or give [agents.${id}] only screen rules.`,
  };
}
