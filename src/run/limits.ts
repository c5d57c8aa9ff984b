/** A step is one operation of the program form. */
export const RUN_LIMITS = {
  /** Steps for one call with constant arguments. */
  exactSteps: 500_000,
  /** Steps for each later one, once a function has spent that many. */
  laterExactSteps: 20_000,
  /** After this many, such a call keeps its values but no longer how they were made. */
  recordedSteps: 4_000,
  /** Steps for one function, with all that it calls. */
  routineSteps: 3_000_000,
  /** Steps inside the other calls of one function, and inside its unrolled loops. */
  followedSteps: 8_000,
  /** The operations in a function that is followed with unknown arguments: any, one that works on bits, one given a word. */
  calleeSize: 80,
  packingCalleeSize: 400,
  wordCalleeSize: 2_000,
  /** The operations in all the passes of a loop that is followed pass by pass: any, and one that works on bits. */
  loopSize: 500,
  packingLoopSize: 2_500,
  callDepth: 8,
  exactCallDepth: 64,
  /** Passes of a loop that are followed one by one, counting those of the loops round it. */
  passes: 64,
  /** Operations inside one another, across calls and definitions. */
  depth: 1_000,
  /** The routines that are searched for an assignment to a global. Past them it is taken to change. */
  usersOfGlobal: 2_000,
  /** The elements of an array that is made empty. */
  elements: 4_096,
} as const;

/** The steps for a call with constant arguments, in a function that has spent some already. */
export function stepsAllowed(spent: number): number {
  return spent < RUN_LIMITS.exactSteps ? RUN_LIMITS.exactSteps : RUN_LIMITS.laterExactSteps;
}

/** Ends a call with constant arguments that has used up its steps. */
export class OutOfSteps extends Error {}
