// A new build runs this before it replaces the old one. The arguments name the packages that it must be able to load.
import '../../daemon/main';
import '../../install/installer';
import {openTables} from '../../store/tables';
import {loadCommands} from '..';
import {loadInbox} from './cold-popup';
import './parser';

for (const name of process.argv.slice(2)) require(name);
openTables(':memory:').close();
loadInbox();
void loadCommands();
