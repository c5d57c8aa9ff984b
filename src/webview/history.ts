export interface History<T> {
  readonly past: readonly T[];
  readonly present: T;
  readonly future: readonly T[];
  /** The drag or run of typing that made `present`. */
  readonly gesture?: object;
}

const MAX_STEPS = 1000;

export function startHistory<T>(present: T): History<T> {
  return { past: [], present, future: [] };
}

/**
 * Edits with the same `gesture` make one undo step. Each is applied to the value from before the gesture, so
 * half-typed text leaves no trace.
 */
export function record<T>(history: History<T>, edit: (value: T) => T, gesture?: object): History<T> {
  const base = gesture && gesture === history.gesture ? undo(history) : history;
  const present = edit(base.present);
  if (present === base.present) return base === history ? history : { ...base, future: [] };
  return { past: [...base.past.slice(1 - MAX_STEPS), base.present], present, future: [], gesture };
}

export function undo<T>(history: History<T>): History<T> {
  const { past, present, future } = history;
  if (past.length === 0) return history;
  return { past: past.slice(0, -1), present: past[past.length - 1], future: [present, ...future] };
}

export function redo<T>(history: History<T>): History<T> {
  const { past, present, future } = history;
  if (future.length === 0) return history;
  return { past: [...past, present], present: future[0], future: future.slice(1) };
}
