import {inbox} from '../inbox';
import {runProgram} from './exit';

// `ainb inbox --popup CLIENT`, for when no warm process draws it. It is compiled as one file, with no argument parser.
// Two rarely used modules are left out of that file (build/compile.ts), and their paths must resolve from here.
runProgram(() => inbox.run([], {popup: process.argv[2]}));
