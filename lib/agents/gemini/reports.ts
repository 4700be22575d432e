// Gemini CLI records how many tokens a reply took, but not the size of the context, a cost or a limit.
import {logReporter} from '../conversation-log';
import {reader, shape, text} from '../fields';
import {type FactRule, factsInLog} from '../reports-log';
import type {Reporter} from '../reports-types';
import {format} from './conversation';

const readEntry = reader({model: text, $set: shape({summary: text})});

const modelRule: FactRule = {
  wanted: /"type":"gemini"/,
  read(entry) {
    const {model} = readEntry(entry);
    return model ? {model} : null;
  },
};

const titleRule: FactRule = {
  wanted: /^\{"\$set":.*"summary":/,
  read: entry => ({title: readEntry(entry).$set.summary}),
};

export const reporter: Reporter = {
  ...logReporter(format),
  factFiles: ({identity}) => [factsInLog(identity.transcript, [modelRule, titleRule])],
};
