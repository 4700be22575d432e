import {createHash} from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import {repo} from './repo.js';

/** Lays out the home folder as release 0.1 left it after installing all five agents. Returns the user's own files. */
export const installAsRelease = desk => {
  const files = JSON.parse(fs.readFileSync(path.join(repo, 'test/recordings/release-0.1/installed-home.json')));
  for (const [name, text] of Object.entries(files)) {
    const mode = text.startsWith('#') && !name.endsWith('.toml') ? 0o700 : 0o600;
    desk.write(name, text.replaceAll('%HOME%', desk.home).replaceAll('%ROOT%', repo), {mode});
  }
  const recordFile = path.join(desk.ainbHome, 'install.json');
  const record = JSON.parse(fs.readFileSync(recordFile));
  const edits = Object.values(record.footprints).flatMap(footprint => footprint.edits);
  // The digests cover the home folder's path, which differs in each test.
  for (const edit of edits) edit.written = createHash('sha256').update(fs.readFileSync(edit.path)).digest('hex');
  desk.write(recordFile, record);
  return Object.fromEntries(edits.map(edit => [path.relative(desk.home, edit.path), atob(edit.original)]));
};

/** Every file under the home folder, with its text. */
export const readFiles = ({home}) =>
  Object.fromEntries(
    fs
      .readdirSync(home, {recursive: true})
      .filter(name => fs.statSync(path.join(home, name)).isFile())
      .map(name => [name, fs.readFileSync(path.join(home, name), 'utf8')]),
  );
