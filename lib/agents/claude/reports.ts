// The hooks give the model, and inside/usage.ts the context, the cost and the limit.
import {logReporter} from '../conversation-log';
import {reader, text} from '../fields';
import {type FactRule, factsInLog} from '../reports-log';
import type {Reporter} from '../reports-types';
import {format} from './conversation';

const readTitle = reader({aiTitle: text, customTitle: text});

function titleRule(wanted: RegExp, isTitleChosen: boolean): FactRule {
  return {
    wanted,
    read(entry) {
      const {aiTitle, customTitle} = readTitle(entry);
      const title = customTitle || aiTitle;
      return title ? {title, isTitleChosen} : null;
    },
  };
}

const rules = [titleRule(/^\{"type":"ai-title"/, false), titleRule(/^\{"type":"custom-title"/, true)];

export const reporter: Reporter = {
  ...logReporter(format),
  factFiles: ({identity}) => [factsInLog(identity.transcript, rules)],
};
