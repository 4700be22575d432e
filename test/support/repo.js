import path from 'node:path';
import {fileURLToPath} from 'node:url';

export const repo = path.resolve(fileURLToPath(import.meta.url), '../../..');
