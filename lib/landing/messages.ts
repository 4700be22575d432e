// The commit messages that are suggested for an agent's work.
import {oneLine} from '../basics/text';

/** `title` is the agent's own for its session. `commits` are the messages of the branch's own commits, the oldest first. */
export type MessageSources = {
  title: string;
  firstPrompt: string;
  lastPrompt: string;
  branch: string;
  commits: string[];
};

const longestSubject = 72;
const mostListed = 50;

/** The first sentence, cut at a word. Empty for a slash command. */
export function toSubject(prompt: string): string {
  const [line = ''] = prompt.trim().split('\n');
  const sentence = /^\/[\w:-]+(\s|$)/.test(line) ? '' : oneLine(line).replace(/(?<=\S{3})[.!?](\s.*)?$/, '');
  const letters = [...sentence];
  const start = letters.slice(0, longestSubject + 1).join('');
  const subject = letters.length <= longestSubject ? sentence : start.replace(/\s+\S*$|.$/u, '');
  // A word such as `package.json` keeps its case.
  return subject.replace(/^\p{Ll}(?=\p{Ll}*(\s|$))/u, letter => letter.toUpperCase());
}

export function suggestMessages(sources: MessageSources, hasFiles: boolean): {files: string; whole: string} {
  const {title, firstPrompt, lastPrompt, branch, commits} = sources;
  const subjects = commits.map(message => message.split('\n')[0] ?? '');
  const task = toSubject(title) || toSubject(firstPrompt) || subjects[0] || `Work on ${branch}`;
  if (commits.length === 0) return {files: task, whole: task};
  const files = toSubject(lastPrompt) || task;
  if (commits.length === 1 && !hasFiles) return {files, whole: commits[0] ?? task};
  const listed = subjects.filter(subject => subject !== task).slice(0, mostListed);
  return {files, whole: [task, listed.map(subject => `- ${subject}`).join('\n')].filter(Boolean).join('\n\n')};
}
