import { readFileSync, writeFileSync } from 'node:fs';
import { FORMATS_PAGE, withCurrentTables } from './lib/formatTables';

void withCurrentTables(readFileSync(FORMATS_PAGE, 'utf8')).then((page) => writeFileSync(FORMATS_PAGE, page));
