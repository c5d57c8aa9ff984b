import type { Contract } from './contract';

export const CONTRACTS: readonly Contract[] = [];
