// The thread that runs highlight.js. It answers each source with its runs of colour.
import {parentPort} from 'node:worker_threads';
import type {Source} from '../view/cells';

// The package's own types would bring in those of a browser.
const highlighter: {
  getLanguage: (name: string) => object | undefined;
  highlight: (text: string, options: {language: string; ignoreIllegals: boolean}) => {value: string};
} = require('highlight.js/lib/common');

/** Each run's end in the text, and its style. */
export type Runs = {ends: number[]; styles: string[]};

/** Yellow is hard to read on a light terminal, and red is for removed lines. */
const stylesByScope: [RegExp, string][] = [
  [/^(comment|quote)/, '2;3'],
  [/^(keyword|doctag|selector-tag|template-tag|bullet|meta)/, '35'],
  [/^(string|regexp|addition|code)/, '32'],
  [/^deletion/, '31'],
  [/^(number|literal|symbol|variable|template-variable|title class|type|built_in|selector|link)/, '36'],
  [/^(title|name|attr)/, '34'],
  [/^section/, '1;34'],
  [/^strong/, '1'],
  [/^emphasis/, '3'],
  [/^subst/, ''],
];

function findRuns({language, text}: Source): Runs {
  const runs: Runs = {ends: [], styles: []};
  if (!highlighter.getLanguage(language)) return runs;
  const html = highlighter.highlight(text, {language, ignoreIllegals: true}).value;
  const open: string[] = [];
  let end = 0;
  for (const [whole, scope] of html.matchAll(/<span class="(?:hljs-)?([^"]*)">|<\/span>|[^<]+/g)) {
    const style = open.at(-1) ?? '';
    if (scope !== undefined) open.push(stylesByScope.find(([pattern]) => pattern.test(scope))?.[1] ?? style);
    else if (whole === '</span>') open.pop();
    else {
      end += whole.replace(/&[^;]+;/g, '&').length;
      runs.ends.push(end);
      runs.styles.push(style);
    }
  }
  return runs;
}

parentPort?.on('message', (source: Source) => parentPort?.postMessage(findRuns(source)));
