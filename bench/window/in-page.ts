// These functions are sent to the app as text, so they can use nothing from around them.

/** What the page shows once it has answered an input. */
export interface Goal {
  selector: string;
  text?: string;
  /** The element is a row at this position or below. */
  fromRow?: number;
}

/** Times the way from the next event of a type to the end of the first frame that meets the goal. */
export function watchForPaint({ event, goal }: { event: string; goal: Goal }) {
  let inputAt = NaN;
  addEventListener(event, ({ timeStamp }) => (inputAt = timeStamp), { capture: true, once: true });
  const isMet = () => {
    const element = document.querySelector(goal.selector);
    if (!element?.textContent.includes(goal.text ?? '')) return false;
    return Number(element.ariaRowIndex) >= (goal.fromRow ?? 0);
  };
  const painted = new Promise<{ sinceInput: number; sinceOpening: number; at: number }>((resolve, reject) => {
    const timeout = setTimeout(() => reject(new Error(`Never shown: ${JSON.stringify(goal)}`)), 60_000);
    const finish = () => {
      clearTimeout(timeout);
      resolve({ sinceInput: performance.now() - inputAt, sinceOpening: performance.now(), at: Date.now() });
    };
    // A frame's callbacks run before it is painted, and a task that they queue runs after.
    const onFrame = () => (isMet() ? setTimeout(finish) : requestAnimationFrame(onFrame));
    requestAnimationFrame(onFrame);
  });
  return { painted };
}

/** Finds the longest time for which a thread did not get to its timers. */
export function watchForStalls() {
  const EVERY_MS = 10;
  let [longest, last] = [0, performance.now()];
  const timer = setInterval(() => {
    longest = Math.max(longest, performance.now() - last - EVERY_MS);
    last = performance.now();
  }, EVERY_MS);
  return {
    stop() {
      clearInterval(timer);
      return longest;
    },
  };
}
