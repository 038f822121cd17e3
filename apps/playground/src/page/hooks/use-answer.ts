import { useEffect, useRef, useState } from "preact/hooks";

/**
 * The answer to the latest question, or to an earlier one until that comes.
 * One is asked at a time, and those that are out of date by their turn are skipped.
 */
export function useAnswer<Answer>(
  ask: () => Promise<Answer> | undefined,
  inputs: readonly unknown[],
): Answer | undefined {
  const [answer, setAnswer] = useState<Answer>();
  const turn = useRef<Promise<unknown>>(Promise.resolve());

  useEffect(() => {
    let isLatest = true;
    turn.current = turn.current
      .then(async () => {
        const given = isLatest ? await ask() : undefined;
        if (isLatest) setAnswer(given);
      })
      .catch(reportError);
    return () => {
      isLatest = false;
    };
  }, inputs);
  return answer;
}
