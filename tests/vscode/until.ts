import { setTimeout } from "node:timers/promises";

const PATIENCE_MS = 60_000;

/** Tries until the result is not false or undefined and nothing is thrown. The last error is the test's failure. */
export async function until<T>(attempt: () => T | false | undefined | Promise<T | false | undefined>): Promise<T> {
  let failure: unknown = new Error(`Never came true: ${attempt}`);
  for (const deadline = Date.now() + PATIENCE_MS; Date.now() < deadline; await setTimeout(50)) {
    try {
      const result = await attempt();
      if (result !== false && result !== undefined) return result;
    } catch (error) {
      failure = error;
    }
  }
  throw failure;
}
