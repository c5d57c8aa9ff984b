import { analysed } from '../analysis/check';
import { EXTREMES } from './extremes';

// Run in a child process: analyses the extreme source that is named, and prints its limit note.
const { id, text, includes } = EXTREMES[process.argv[2]];
const source = text();
const analysis = analysed(id, source, includes?.());
for (const offset of [0, source.indexOf('0x'), source.length >> 1, source.lastIndexOf('0x'), source.length]) {
  analysis.at(offset);
  analysis.refactorings(offset);
}
analysis.findings();
analysis.faults();
process.stdout.write(analysis.limitNote() ?? '');
