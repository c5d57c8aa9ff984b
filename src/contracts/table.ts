import type { Contract } from './contract';
import { words } from './words';

export const CONTRACTS: readonly Contract[] = [words];
