// The tests open databases with the build's own SQLite, so that it is never compiled a second time.
export {default as Database} from '../../dist/node_modules/better-sqlite3/index.js';
