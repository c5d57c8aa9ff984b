import { useEffect, useState } from 'preact/hooks';
import type { Unavailable } from '../gpu/results';
import { useInspector } from './context';

export interface Answer<Question, Result> {
  readonly question: Question;
  readonly result: Result | Unavailable;
}

/** The GPU's latest answer, which is to an older question while a check is running. */
export function useGpuAnswer<Question, Result>(
  question: Question | undefined,
  ask: (question: Question) => Promise<Result | Unavailable>,
): [Answer<Question, Result> | undefined, retry: () => void] {
  const { gpu } = useInspector();
  const [answer, setAnswer] = useState<Answer<Question, Result>>();
  const [attempt, setAttempt] = useState(0);
  useEffect(() => {
    if (question === undefined) return undefined;
    // Checks can finish in any order: one that has been overtaken is dropped.
    let wanted = true;
    const accept = (result: Result | Unavailable): void => {
      if (wanted) setAnswer({ question, result });
    };
    gpu.onLost = accept;
    void ask(question).then(accept);
    return () => (wanted = false);
  }, [gpu, question, attempt]);

  function retry(): void {
    setAnswer(undefined);
    setAttempt(attempt + 1);
  }
  return [question === undefined ? undefined : answer, retry];
}
