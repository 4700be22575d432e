import fs from 'node:fs';
import path from 'node:path';
import {repo} from '../support/repo.js';
import {pages} from './pages.js';

for (const [name, text] of Object.entries(pages)) fs.writeFileSync(path.join(repo, name), text);
