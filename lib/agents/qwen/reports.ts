import {logReporter} from '../conversation-log';
import {reader, shape, text} from '../fields';
import {type FactRule, factsInLog} from '../reports-log';
import type {Reporter} from '../reports-types';
import {format} from './transcript';

const readTitle = reader({systemPayload: shape({customTitle: text, titleSource: text})});

const titleRule: FactRule = {
  wanted: /"subtype":"custom_title"/,
  read(entry) {
    const {customTitle: title, titleSource} = readTitle(entry).systemPayload;
    return {title, isTitleChosen: titleSource === 'manual'};
  },
};

export const reporter: Reporter = {
  ...logReporter(format),
  factFiles: ({identity}) => [factsInLog(identity.transcript, [titleRule])],
};
