/** Our folder, as a path that may start with ~ and as a shell word. Install writes this above the bundled code. */
declare const ainbHome: {path: string; shellWord: string};
