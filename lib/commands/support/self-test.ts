// A new build runs this before it replaces the old one. The arguments name the packages that it must be able to load.
import '../../daemon/run';
import '../../install/installer';
import {openStore} from '../../store/store';
import '../inbox/session';
import './parser';

for (const name of process.argv.slice(2)) require(name);
openStore(':memory:').close();
