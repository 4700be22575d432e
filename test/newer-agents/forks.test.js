import test from 'ava';
import {preparePi} from '../support/agents/pi.js';
import {prepareQwen} from '../support/agents/qwen.js';
import {checkFork} from '../support/forks.js';

test.serial('pi: a fork has its files and its conversation', t => checkFork(t, preparePi, 'pi', {isOwnMeans: true}));
test.serial('qwen: a fork has its files and its conversation', t => checkFork(t, prepareQwen, 'qwen', {}));
